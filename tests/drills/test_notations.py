"""One protocol, written in each notation, in whole auditions."""

import pytest

from tests.registry.descriptions.formats.drawings.test_verdicts import report
from tests.registry.descriptions.samples import ACCESS


@pytest.mark.parametrize("name", ACCESS)
@pytest.mark.parametrize(
    ("slug", "verdict"),
    [("files", "passed"), ("files-opens-twice", "failed"), ("files-truncates-on-append", "failed")],
)
def test_every_notation_gives_the_same_verdict(examples, name, slug, verdict):
    assert report({name: ACCESS[name]}, examples.endpoint(slug)).verdict == verdict
