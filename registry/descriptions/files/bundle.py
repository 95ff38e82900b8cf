"""The files that make up a specification, and how one finds another."""

import hashlib
import io
import posixpath
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, takewhile
from operator import eq
from pathlib import Path
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from registry.descriptions.files.provenance import RECORD, Provenance
from registry.descriptions.problems import Place, Problem, SpecificationError

MAX_FILES = 2_000
MAX_BYTES = 64 << 20
LONGEST_NAME = 4_000  # a zip can hold no name past 65,535 bytes
SMALL_FILE = 1 << 16
MAX_ZIP_ENTRIES = 50_000  # with folders and litter, such as a whole .git
ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
LITTER = {"__MACOSX", "Thumbs.db", "desktop.ini", "__pycache__"}
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
# These are zips too, but lie beside a specification as its manual or its client.
NO_ARCHIVES = (".docx", ".xlsx", ".pptx", ".vsdx", ".odt", ".ods", ".odp", ".jar")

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
        self._unpacked: set[str] = set()  # their references never reach the source
        for name, content in files:
            if _is_archive(name, content):
                self._unpack(name, content)
            elif is_url(name) or not _is_litter(posixpath.basename(_clean(name))):
                self._add(_clean(name), content)
        record = self.files.get(RECORD)
        self._fetch = Provenance.read(record) if record else Provenance()
        imported = {RECORD, *filter(is_url, self.files)} - {self._fetch.root} if record else ()
        self.given = tuple(sorted(name for name in self.files if name not in imported))

    @classmethod
    def from_paths(
        cls, paths: Iterable[Path], beside: Iterable[tuple[str, bytes]] = ()
    ) -> "Bundle":
        """Files, folders and zips on disk. A file's relative imports are followed there."""
        found = (file for path in paths for file in _files_under(path, set()))
        return cls(
            chain(beside, ((file.as_posix(), read_file(file)) for file in found)), _from_disk
        )

    @property
    def gaps(self) -> list[Problem]:
        """The imports that could not be fetched, and that no given file stands in for."""
        remedy = "Save it as a file, and give that with the address."
        return [
            Problem(Place(url), f"this import is missing: {cause}. {remedy}")
            for url, cause in self._fetch.lacking.items()
            if not self._namesake(url, "")
        ]

    @property
    def digest(self) -> str:
        """SHA-256 over the names and contents."""
        whole = hashlib.sha256()
        for name, content in sorted(self.files.items()):
            whole.update(name.encode() + b"\0" + hashlib.sha256(content).digest())
        return whole.hexdigest()

    def follow(self, base: str, location: str) -> str | None:
        """The name of the file that `location` means in the file `base`, if it can be had."""
        if name := self._find(base, location.strip()):
            self.followed.add(name)
        return name

    def _find(self, base: str, location: str) -> str | None:
        try:
            name = joined(base, location)
        except ValueError:
            return None
        if (name := self._fetch.moved.get(name, name)) in self.files:
            return name
        is_relative = not (unquote(location).startswith(("/", "\\")) or ":" in location)
        may_leave = (is_url(name) or is_relative) and base not in self._unpacked
        if self._source and may_leave and (content := self._source(name)) is not None:
            self._add(name, content)
            return name
        return self._namesake(name, base)

    def _namesake(self, name: str, base: str) -> str | None:
        """Uploads lose their folders, and a file imported by URL is supplied under its name."""
        wanted = name.casefold().split("/")[::-1]
        shared = {
            each: sum(takewhile(bool, map(eq, wanted, each.casefold().split("/")[::-1])))
            for each in self.files
            if each != base and not is_url(each)
        }
        most = max(shared.values(), default=0)
        best = [each for each, count in shared.items() if count == most]
        return best[0] if most and len(best) == 1 else None

    def _unpack(self, name: str, content: bytes, is_nested: bool = False) -> None:
        for path, entry in _unzipped(name, content):
            if not _is_archive(path, entry):
                self._add(path, entry)
                self._unpacked.add(path)
            elif is_nested:
                message = f"'{path}' is a zip in a zip in a zip. Unpack it, or leave it out."
                raise SpecificationError.at(Place(name), message)
            else:
                self._size += len(entry)
                self._unpack(path, entry, is_nested=True)

    def _add(self, name: str, content: bytes) -> None:
        if self.files.get(name, content) != content:
            raise SpecificationError.at(
                Place(name), "two different files have this name. Rename one, or send a zip."
            )
        self._size += len(content)
        self.files[name] = content
        _check_limits(name, len(self.files), self._size)


def _check_limits(name: str, files: int, size: int) -> None:
    if len(name) > LONGEST_NAME:
        message = f"a file's name may have at most {LONGEST_NAME:,} characters."
        raise SpecificationError.at(Place(f"{name[:40]}…"), message)
    if files > MAX_FILES:
        message = f"a specification may hold at most {MAX_FILES:,} files."
        raise SpecificationError.at(Place(name), message)
    if size > MAX_BYTES:
        message = f"a specification may hold at most {MAX_BYTES >> 20} MB, unpacked."
        raise SpecificationError.at(Place(name), message)


def _is_archive(name: str, content: bytes) -> bool:
    return content.startswith(ZIP_MAGIC) and not name.lower().endswith(NO_ARCHIVES)


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def joined(base: str, location: str) -> str:
    location = location.strip().replace("\\", "/")
    if is_url(base) or urlsplit(location).scheme:
        return urldefrag(urljoin(base, location)).url
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(location)))


def _clean(name: str) -> str:
    return name if is_url(name) else posixpath.normpath(name.replace("\\", "/"))


def _is_litter(name: str) -> bool:
    return any(part in LITTER or part.startswith(".") for part in name.split("/") if part != ".")


def _unzipped(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    _check_limits(name, 1, len(content))
    if content.count(b"PK\x01\x02") > MAX_ZIP_ENTRIES:  # quicker than reading their directory
        _check_limits(name, MAX_ZIP_ENTRIES, 0)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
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
            _check_limits(name, len(kept), sum(entries[path].file_size for path in kept))
            top = posixpath.commonpath([posixpath.dirname(path) for path in kept] or [""])
            for path in kept:
                yield path.removeprefix(f"{top}/"), _inflated(archive, entries[path])
    except ZIP_ERRORS as error:
        raise SpecificationError.at(Place(name), f"this zip cannot be read: {error}.") from error


def _inflated(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Never past the stated size, which may be a lie. zipfile can bound only these two methods."""
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its compression is unusual. Zip it again with the default, Deflate")
    if entry.flag_bits & 1:
        raise ValueError("it has a password. Zip it again without one")
    with archive.open(entry) as file:
        return file.read(entry.file_size)


def _files_under(path: Path, visited: set[Path]) -> Iterator[Path]:
    try:
        if not path.is_dir():
            yield path
        elif (real := path.resolve()) not in visited:  # a link may lead back
            visited.add(real)
            for child in sorted(path.iterdir(), key=lambda each: (each.is_symlink(), each)):
                if not _is_litter(child.name) and (child.is_file() or child.is_dir()):
                    yield from _files_under(child, visited)
    except OSError as error:
        raise SpecificationError.at(Place(str(path)), f"{error.strerror}.") from error


def read_file(path: Path) -> bytes:
    """At most one byte past the limit."""
    try:
        with path.open("rb", buffering=SMALL_FILE) as file:
            # Asking for the limit at once would reserve that much memory for the smallest file.
            start = file.read(SMALL_FILE)
            is_whole = len(start) < SMALL_FILE
            return start if is_whole else start + file.read(MAX_BYTES + 1 - SMALL_FILE)
    except OSError as error:
        raise SpecificationError.at(Place(str(path)), f"{error.strerror}.") from error


def _from_disk(name: str) -> bytes | None:
    if is_url(name):
        return None
    with suppress(OSError, ValueError, RecursionError):
        if (path := Path(name)).is_file() or (path := _in_any_case(path)).is_file():
            return read_file(path)
    return None


def _in_any_case(path: Path) -> Path:
    """As Windows would find it, where only one file differs from it by case alone."""
    if path.exists() or path == path.parent:
        return path
    folder, wanted = _in_any_case(path.parent), path.name.casefold()
    alike = [each for each in folder.iterdir() if each.name.casefold() == wanted]
    return alike[0] if len(alike) == 1 else folder / path.name
