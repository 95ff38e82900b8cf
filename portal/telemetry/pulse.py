"""A file in the data folder, which a process rewrites to say how it is."""

import time
from pathlib import Path

EVERY_SECONDS = 5
SILENT_SECONDS = 30


def write(folder: Path, complaint: str = "") -> None:
    (folder / "pulse").write_text(complaint)


def clear(folder: Path) -> None:
    (folder / "pulse").unlink(missing_ok=True)


def complaint(folder: Path, only_silence: bool = False) -> str:
    """Nothing if the process that uses this folder is well."""
    path = folder / "pulse"
    try:
        silence, said = time.time() - path.stat().st_mtime, path.read_text()
    except OSError:
        return f"No process is ready in {folder}. If it has another data folder, give --data."
    if silence > SILENT_SECONDS:
        return f"The process has been silent for {silence:.0f} s."
    return "" if only_silence else said
