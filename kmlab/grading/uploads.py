"""Lists the files in folders and zips alike. Zips are read in memory, and never unpacked."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from kmlab import UserError

SIZE_LIMITS = {".ipynb": 20, ".zip": 50}  # in MB; any other file may take 1
MOST_ENTRIES = 50_000
DEEPEST_ZIP = 3
CLUTTER = re.compile(
    r"\.[^.].*|__MACOSX|__pycache__|site-packages|venv|extensions|Thumbs\.db|desktop\.ini"
)


@dataclass(frozen=True)
class Upload:
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None = None  # None for a folder or a link
    attachment: int = 0  # Canvas's number, which is higher for a later one
    late: bool = False

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def below(self, *folders: str) -> "Upload":
        return replace(self, parts=(*folders, *self.parts))

    def read(self) -> bytes:
        if self.open is None:
            raise UserError(f"{self.name} is a link or an empty folder")
        limit = SIZE_LIMITS.get(self.suffix, 1)
        try:
            with self.open() as file:
                content = file.read(limit * 2**20 + 1)
        except Exception as error:  # each way of compressing has errors of its own
            raise UserError(f"{self.name} cannot be read: {error}") from None
        if len(content) > limit * 2**20:
            raise UserError(f"{self.name} is too large: the limit is {limit} MB")
        return content


def on_disk(path: Path) -> Upload:
    return Upload((path.name,), lambda: path.open("rb"))


def in_folder(folder: Path, ignore: Path | None = None) -> Iterator[Upload]:
    for path in sorted(folder.iterdir()):
        if CLUTTER.fullmatch(path.name) or path.resolve() == ignore:
            continue
        if path.is_dir() and not path.is_symlink():
            yield Upload((path.name,))
            yield from (upload.below(path.name) for upload in in_folder(path, ignore))
        elif path.is_file() and not path.is_symlink():
            yield from opened(on_disk(path), depth=1)
        else:
            yield Upload((path.name,))


def in_zip(source: Callable[[], Path | IO[bytes]], depth: int = 1) -> Iterator[Upload]:
    """List a zip. Each read opens it again, so that a class's zips are not all held in memory."""

    def open_entry(entry: zipfile.ZipInfo) -> IO[bytes]:
        with zipfile.ZipFile(source()) as archive:
            return archive.open(entry)

    with zipfile.ZipFile(source()) as archive:
        entries = archive.infolist()
    if len(entries) > MOST_ENTRIES:
        raise zipfile.BadZipFile(f"it has more than {MOST_ENTRIES:,} entries")
    for entry in entries:
        parts = tuple(part for part in re.split(r"[/\\]", entry.filename) if part.strip("."))
        if parts and not any(map(CLUTTER.fullmatch, parts)):
            upload = Upload(parts, None if entry.is_dir() else partial(open_entry, entry))
            yield from opened(upload, depth + 1)


def opened(upload: Upload, depth: int) -> list[Upload]:
    """Return a zip's files as if it were a folder, and any other file as it is."""
    if upload.suffix != ".zip" or depth > DEEPEST_ZIP:
        return [upload]
    try:
        inside = in_zip(lambda: io.BytesIO(upload.read()), depth)
        return [entry.below(*upload.parts) for entry in inside] or [upload]
    except (UserError, zipfile.BadZipFile, NotImplementedError, ValueError):
        return [upload]  # it still gets its row
