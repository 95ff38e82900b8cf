"""Files that appear whole or not at all, even if the process or the machine stops."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def drafted(path: Path, put_in_place: Callable[[Path, Path], object]) -> Iterator[Path]:
    """Gives an empty file, which only this user can read, to be filled in place of `path`."""
    with tempfile.TemporaryDirectory(prefix=f".{path.name}.", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(0o600)
        yield draft
        _flush(draft)
        put_in_place(draft, path)
    _flush(path.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
