"""The files that make up a specification, and how one finds another."""

import hashlib
import io
import os
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urljoin, urlsplit

from registry.descriptions.problems import Place, SpecificationError

MAX_FILES = 2_000
MAX_BYTES = 64 << 20
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__"}

Source = Callable[[str], bytes | None]


class Bundle:
    """Files by name: a relative path with forward slashes, or the URL that it came from.

    `given` are those that the user handed over. `source` supplies the ones that they refer to.
    Without a source, no reference leaves the bundle.
    """

    def __init__(self, files: Iterable[tuple[str, bytes]], source: Source | None = None) -> None:
        self.files: dict[str, bytes] = {}
        self.followed: set[str] = set()
        self._source = source
        self._size = 0
        for name, content in files:
            if content.startswith(ZIP_MAGIC):
                for entry in _unzipped(name, content):
                    self._add(*entry)
            elif not _is_litter(posixpath.basename(name)):
                self._add(_clean(name), content)
        self.given = tuple(sorted(self.files))

    @classmethod
    def from_paths(cls, paths: Iterable[Path]) -> "Bundle":
        """Files, folders and zips on disk. A file's relative imports are followed there."""
        paths = list(paths)
        files = ((file.as_posix(), _read(file)) for path in paths for file in _files_under(path))
        return cls(files, None if any(map(zipfile.is_zipfile, paths)) else _from_disk)

    @property
    def digest(self) -> str:
        """SHA-256 over the names and contents."""
        whole = hashlib.sha256()
        for name, content in sorted(self.files.items()):
            whole.update(name.encode() + b"\0" + hashlib.sha256(content).digest())
        return whole.hexdigest()

    def follow(self, base: str, location: str) -> str | None:
        """The name of the file that `location` means in the file `base`, if it can be had."""
        if name := self._find(base, location.strip().replace("\\", "/")):
            self.followed.add(name)
        return name

    def _find(self, base: str, location: str) -> str | None:
        try:
            name = _joined(base, location)
        except ValueError:
            return None
        if name in self.files:
            return name
        stays_relative = _is_url(name) or not (location.startswith("/") or ":" in location)
        if self._source and stays_relative and (content := self._source(name)) is not None:
            self._add(name, content)
            return name
        return self._namesake(name, base)

    def _namesake(self, name: str, base: str) -> str | None:
        """Uploads lose their folders, and a file imported by URL is supplied under its name."""
        wanted = name.casefold().split("/")[::-1]
        shared = {
            each: len(os.path.commonprefix([wanted, each.casefold().split("/")[::-1]]))
            for each in self.files
            if each != base
        }
        most = max(shared.values(), default=0)
        best = [each for each, count in shared.items() if count == most]
        return best[0] if most and len(best) == 1 else None

    def _add(self, name: str, content: bytes) -> None:
        if self.files.get(name, content) != content:
            raise SpecificationError.at(
                Place(name), "two different files have this name. Rename one, or send a zip."
            )
        self._size += len(content)
        self.files[name] = content
        _check_limits(name, len(self.files), self._size)


def _check_limits(name: str, files: int, size: int) -> None:
    if files > MAX_FILES:
        message = f"a specification may hold at most {MAX_FILES:,} files."
        raise SpecificationError.at(Place(name), message)
    if size > MAX_BYTES:
        message = f"a specification may hold at most {MAX_BYTES >> 20} MB, unpacked."
        raise SpecificationError.at(Place(name), message)


def _is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def _joined(base: str, location: str) -> str:
    if _is_url(base) or urlsplit(location).scheme:
        return urljoin(base, location)
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(location)))


def _clean(name: str) -> str:
    return name if _is_url(name) else posixpath.normpath(name.replace("\\", "/"))


def _is_litter(name: str) -> bool:
    return any(part in LITTER or part.startswith(".") for part in PurePosixPath(name).parts)


def _unzipped(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            # zipfile never inflates an entry past its stated size, so these sums bound the work.
            _check_limits(name, len(archive.filelist), sum(e.file_size for e in archive.filelist))
            entries = {
                _clean(entry.filename): entry
                for entry in archive.filelist
                if not entry.filename.endswith(("/", "\\"))
            }
            for path in entries:
                if path.startswith(("/", "../")):
                    message = f"'{path}' lies outside the zip's own folder. Zip it again."
                    raise SpecificationError.at(Place(name), message)
            kept = [path for path in entries if not _is_litter(path)]
            top = posixpath.commonpath([posixpath.dirname(path) for path in kept] or [""])
            for path in kept:
                yield path.removeprefix(f"{top}/"), archive.read(entries[path])
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise SpecificationError.at(Place(name), f"this zip cannot be read: {error}.") from error


def _files_under(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not _is_litter(child.name) and (child.is_file() or child.is_dir()):
            yield from _files_under(child)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SpecificationError.at(Place(str(path)), f"{error.strerror}.") from error


def _from_disk(name: str) -> bytes | None:
    return _read(Path(name)) if not _is_url(name) and Path(name).is_file() else None
