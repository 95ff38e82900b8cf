"""Keeps the example services at the same address from one start to the next."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from portal.demo.examples.host import ExampleHost

running: list[ExampleHost] = []  # for a scene that changes an example while the demo runs


@contextmanager
def hosted_examples(data: Path) -> Iterator[int]:
    """Gives their port: the last one used with this data folder, if that is still free."""
    note = data / "demo.port"
    with ExitStack() as stack:
        try:
            host = stack.enter_context(ExampleHost(int(note.read_text())))
        except (OSError, ValueError):
            host = stack.enter_context(ExampleHost())
            note.write_text(str(host.port))
        running.append(host)
        stack.callback(running.clear)
        yield host.port
