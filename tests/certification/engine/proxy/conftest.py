import pytest

from certification.engine.running import budget
from certification.engine.strategies import injections
from portal.demo.examples.host import ExampleHost


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(budget, "DEFAULT_BUDGET", 12)
    monkeypatch.setattr(injections, "LONGEST_DELAY", 0.02)


@pytest.fixture
def examples():
    with ExampleHost() as host:
        yield host
