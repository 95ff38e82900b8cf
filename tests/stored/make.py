"""`python -m tests.stored.make`: stores a portal of this version, for every later one to open."""

from importlib.metadata import version
from tempfile import TemporaryDirectory

from portal.demo.examples.host import ExampleHost
from tests.stored.facts import FOLDER, KEY
from tests.stored.inside import inside


def main():
    path = FOLDER / f"{version('audition')}.backup"
    with (
        TemporaryDirectory() as data,
        ExampleHost() as host,
        ExampleHost() as other,
        inside(data, AUDITION_SECRET_KEY=KEY) as call,
    ):
        call("keeping.start", host.port, other.port)
        call("keeping.store", path)
    print(f"Wrote {path.name}, of {path.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
