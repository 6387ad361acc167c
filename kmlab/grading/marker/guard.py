"""Leaves a submission nothing but the standard library and its scratch folder."""

import os
import sys
import time
from collections.abc import Callable
from importlib.machinery import PathFinder
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from kmlab import PACKAGE, ROOT

# Audit events, by how their names begin.
FORBIDDEN = {
    "start a process": (
        *("subprocess.", "os.system", "os.exec", "os.fork", "os.spawn", "os.posix_spawn"),
        *("os.startfile", "webbrowser.", "_winapi."),
    ),
    "signal a process": ("os.kill", "signal.pthread_kill"),
    "use the network": ("socket.", "syslog."),
    "use ctypes": ("ctypes.",),
    "use the registry": ("winreg.",),
    "make a link": ("os.link", "os.symlink"),
}
ON_PATHS = ("open", "os.", "shutil.", "sqlite3.connect")
WATCHED = (*ON_PATHS, *(event for events in FORBIDDEN.values() for event in events))
LISTING = ("os.listdir", "os.scandir")
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Python itself looks around, for a traceback's lines and for modules. That is nobody's fault.
BLAMELESS = {("open", "tokenize"), ("os.listdir", "importlib._bootstrap_external")}


def install(folders: list[Path], finder: Any, tell: Callable[..., None]) -> None:
    """Guard this process for good. The first of the student's folders holds the others."""
    scratch, ours = folders[0], [*folders, ROOT, PACKAGE.parent]
    entries = [Path(entry).resolve() for entry in sys.path if not entry.endswith("-packages")]
    library = [entry for entry in entries if entry not in ours]
    sys.path[:] = map(str, [*folders, *library])
    sys.meta_path.insert(sys.meta_path.index(PathFinder), finder)
    for name in list(sys.modules):
        if name.partition(".")[0] not in {*sys.stdlib_module_names, "pytest", "__main__"}:
            del sys.modules[name]
    stand_ins: dict[str, Any] = {
        "time": SimpleNamespace(**vars(time) | {"sleep": lambda _: None}),  # waiting proves nothing
        # This way to start a process has no audit event of its own.
        "_posixsubprocess": SimpleNamespace(fork_exec=lambda *_: sys.audit("os.fork")),
    }
    sys.modules.update(stand_ins)
    told: set[str] = set()

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event.startswith(WATCHED) and (attempt := offence(event, arguments, scratch, library)):
            caller = sys._getframe(1).f_globals.get("__name__")
            if (event, caller) not in BLAMELESS and len(told) < 5:
                told.add(attempt)
                tell(note=f"tried to {attempt}")
            raise PermissionError(f"a submission may not {attempt}")

    sys.addaudithook(audit)


def offence(event: str, arguments: tuple[Any, ...], scratch: Path, library: list[Path]) -> str:
    """Return what an audit event would do, if that is not allowed."""
    for deed, events in FORBIDDEN.items():
        if event.startswith(events):
            return deed
    if event == "os.putenv":
        return ""
    reads = event in LISTING or (event == "open" and not arguments[2] & WRITING)
    for name in arguments[:1] if event == "open" else arguments:
        if isinstance(name, str | bytes | os.PathLike) and name != os.devnull:
            path = Path(os.path.realpath(os.fsdecode(name)))
            is_installed = {"site-packages", "dist-packages"} & set(path.parts)
            in_library = any(map(path.is_relative_to, library)) and not is_installed
            if not path.is_relative_to(scratch) and not (reads and in_library):
                return f"{'read' if reads else 'change'} {os.fsdecode(name):.200}"
    return ""
