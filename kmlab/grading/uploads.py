"""Lists the files in folders and zips alike. Zips are read in memory, and never unpacked."""

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import IO

from kmlab import UserError

SIZE_LIMITS = {".ipynb": 20, ".zip": 50}  # in MB; any other file may take 1
MOST_ENTRIES = 50_000
DEEPEST_ZIP = 3
HIDDEN = r"\._.*|\.(?!.*_assignsubmission_).+"  # a name in Moodle may begin with a dot
CLUTTER = re.compile(rf"{HIDDEN}|__MACOSX|__pycache__|site-packages|venv|Thumbs\.db|desktop\.ini")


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
    def folder(self) -> tuple[str, ...]:
        return self.parts[:-1]

    @property
    def stem(self) -> str:
        """The name that the student gave it: Canvas adds -1 to one that it has seen before."""
        stem = Path(self.name).stem
        return re.sub(r"-\d+$", "", stem) if self.attachment else stem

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


def in_path(path: Path, is_ours: Callable[[Path], bool]) -> list[Upload]:
    """List a folder, a zip or a file. The parts of each name begin with the path's own."""
    if not path.is_dir():
        return opened(on_disk(path), depth=0)
    found = [Upload((path.name,))]
    for child in sorted(path.iterdir()):
        if CLUTTER.fullmatch(child.name) or is_ours(child):
            continue
        if child.is_symlink() or not (child.is_dir() or child.is_file()):
            found.append(Upload((path.name, child.name)))
        else:
            found += [upload.below(path.name) for upload in in_path(child, is_ours)]
    return found


def opened(upload: Upload, depth: int) -> list[Upload]:
    """Return a zip's files as if it were a folder, and any other file as it is."""
    if upload.suffix != ".zip" or depth >= DEEPEST_ZIP:
        return [upload]
    try:
        return [entry.below(*upload.parts) for entry in in_zip(upload, depth)] or [upload]
    except (UserError, zipfile.BadZipFile, NotImplementedError, ValueError):
        return [upload]  # it still gets its row


def in_zip(upload: Upload, depth: int) -> Iterator[Upload]:
    def open_entry(entry: zipfile.ZipInfo) -> IO[bytes]:
        return archive(upload, depth).open(entry)

    entries = archive(upload, depth).infolist()
    if len(entries) > MOST_ENTRIES:
        raise zipfile.BadZipFile(f"it has more than {MOST_ENTRIES:,} entries")
    for entry in entries:
        parts = tuple(part for part in re.split(r"[/\\]", entry.filename) if part.strip("."))
        if parts and not any(map(CLUTTER.fullmatch, parts)):
            inner = Upload(parts, None if entry.is_dir() else partial(open_entry, entry))
            yield from opened(inner, depth + 1)


@lru_cache(maxsize=8)  # so that a class's zips are not all held in memory
def archive(upload: Upload, depth: int) -> zipfile.ZipFile:
    if depth == 0 and upload.open:  # on disk, where its size does not matter
        return zipfile.ZipFile(upload.open())
    return zipfile.ZipFile(io.BytesIO(upload.read()))
