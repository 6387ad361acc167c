"""Lists the files in folders and zips alike. Zips are read in memory, and never unpacked."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from kmlab import UserError

SIZE_LIMITS = {".ipynb": 20, ".zip": 50}  # in MB; any other file may take 1
MOST_ENTRIES = 50_000
CLUTTER = re.compile(
    r"\.[^.].*|__MACOSX|__pycache__|site-packages|node_modules|extensions|Thumbs.db"
)


@dataclass(frozen=True)
class Upload:
    parts: tuple[str, ...]
    open: Callable[[], IO[bytes]] | None = None  # None for an empty folder or a link

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    def below(self, *folders: str) -> "Upload":
        return replace(self, parts=(*folders, *self.parts))

    @cached_property
    def content(self) -> bytes:
        """The file's bytes. Raises `UserError` if it is too large or cannot be read."""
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
    children = sorted(folder.iterdir())
    for path in children:
        if CLUTTER.fullmatch(path.name) or path.resolve() == ignore:
            continue
        if path.is_dir() and not path.is_symlink():
            inside = [upload.below(path.name) for upload in in_folder(path, ignore)]
            yield from inside or [Upload((path.name,))]
        elif path.is_file() and not path.is_symlink():
            yield from opened(on_disk(path), depth=0)
        else:
            yield Upload((path.name,))


def in_zip(file: Path | IO[bytes], depth: int = 0) -> Iterator[Upload]:
    archive = zipfile.ZipFile(file)
    if len(archive.infolist()) > MOST_ENTRIES:
        raise zipfile.BadZipFile(f"it has more than {MOST_ENTRIES:,} entries")
    for entry in archive.infolist():
        parts = tuple(part for part in re.split(r"[/\\]", entry.filename) if part.strip("."))
        if parts and not any(map(CLUTTER.fullmatch, parts)):
            upload = Upload(parts, None if entry.is_dir() else partial(archive.open, entry))
            yield from opened(upload, depth + 1)


def opened(upload: Upload, depth: int) -> list[Upload]:
    """Return a zip's files as if it were a folder, and any other file as it is."""
    if upload.suffix != ".zip" or depth > 1:
        return [upload]
    try:
        inside = in_zip(io.BytesIO(upload.content), depth)
        return [entry.below(*upload.parts) for entry in inside] or [upload]
    except (UserError, zipfile.BadZipFile, NotImplementedError, ValueError):
        return [upload]  # it still gets its row
