from tests.providers import outsider, owner  # noqa: F401
