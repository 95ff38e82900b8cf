from tests.actors.providers import outsider, owner  # noqa: F401
