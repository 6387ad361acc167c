"""Keeps a submission to the standard library, at the cost of only the functions that stray.

Any other import succeeds, whether or not the package is installed, but gives a stand-in
that fails when a function uses it. So a leftover `import numpy` costs nothing.
"""

import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from kmlab.course import CORE

RULE = "earns no marks: use your own code and the standard library"
loading = True


class StandIn(ModuleType):
    """A banned module, or anything taken from one."""

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return CORE.steps if self.__name__ == "solution" else []
        if name.startswith("__"):
            raise AttributeError(name)
        return StandIn(self.__name__)

    def use(self, *_: object, **__: object) -> "StandIn":
        if loading:  # as in a type annotation, or a plot at the foot of the file
            return self
        raise ImportError(f"relying on {self.__name__.partition('.')[0]} {RULE}")

    __call__ = __getitem__ = __or__ = __ror__ = __neg__ = __float__ = use
    __lt__ = __le__ = __gt__ = __ge__ = __add__ = __radd__ = __mul__ = __rmul__ = use

    def __iter__(self) -> Any:
        raise ImportError(f"relying on {self.__name__.partition('.')[0]} {RULE}")


class Fence(MetaPathFinder, Loader):
    def find_spec(self, fullname: str, *_: object) -> ModuleSpec | None:
        package = fullname.partition(".")[0]
        if package in sys.stdlib_module_names or package == "lab" or package.startswith("_"):
            return None
        return ModuleSpec(fullname, self, is_package=True)

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass


def allow_only_the_standard_library() -> None:
    for name in list(sys.modules):
        if name.partition(".")[0] in ("solution", "kmlab", "numpy", "scipy", "sklearn"):
            del sys.modules[name]
    sys.meta_path.insert(0, Fence())


def refuse_calls() -> None:
    global loading
    loading = False
