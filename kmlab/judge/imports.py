"""Loads a submission with nothing but the standard library to import.

A top-level statement that fails is skipped, since it may fail only here: a banned import,
a plot, or a trial on a data file. So only the functions that rely on it lose their marks.
"""

import __future__

import ast
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import ModuleType

skipped: list[str] = []


class ForgivingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        statements = ast.parse(self.get_data(self.path), self.path).body
        lazy_annotations = __future__.annotations.compiler_flag  # np.ndarray in one is harmless
        for statement in statements:
            code = compile(ast.Module([statement], []), self.path, "exec", lazy_annotations)
            try:
                exec(code, vars(module))
            except Exception as error:
                skipped.append(f"line {statement.lineno} ({type(error).__name__}: {error!s:.150})")


class Fence:
    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        if name == "lab":
            path = str(Path("lab.py").resolve())
            return spec_from_file_location(name, path, loader=ForgivingLoader(name, path))
        package = name.partition(".")[0]
        if package in sys.stdlib_module_names or package.startswith("_"):
            return None
        raise ImportError(f"relying on {package} earns no marks: only the standard library counts")


def allow_only_the_standard_library() -> None:
    for name in list(sys.modules):
        if name.partition(".")[0] in ("solution", "kmlab", "numpy", "scipy", "sklearn"):
            del sys.modules[name]
    sys.meta_path.insert(0, Fence())
