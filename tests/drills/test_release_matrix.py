"""The five releases of the locator, through the portal's pages and API."""

from certification.facets import keeping
from certification.facets.models import Comparison
from tests.actors.providers import auditioned, changed, outsider, owner, reading, submitted
from tests.certification.facets.using import browser, work

__all__ = ["outsider", "owner"]

RELEASES = ["1.0", "1.1", "1.2", "1.3", "1.4"]


def test_five_releases_give_the_matrix_that_their_changes_imply(owner, outsider, examples):
    service = submitted(owner, examples.endpoint("locator"), reading("locator"), release="1.0")
    provider = browser(owner)
    for release in RELEASES:
        examples.release_locator(release)
        auditioned(service := changed(service, release=release))
        provider.post(f"/services/{service.id}/facet/record/", {"extent": "written"})
        work()

    def failed(client):
        matrix = client.get(f"/api/v1/facets/{service.id}/matrix/").json()
        return {
            line["acquired_on"]: {
                cell["release"]: (cell["strong"], cell["soft"]) for cell in line["cells"] if cell
            }
            for line in matrix["lines"]
        }

    implied = {
        "1.0": {"1.1": (0, 0), "1.2": (8, 0), "1.3": (8, 1), "1.4": (8, 2)},
        "1.1": {"1.2": (8, 0), "1.3": (8, 1), "1.4": (8, 2)},
        "1.2": {"1.3": (1, 1), "1.4": (2, 2)},
        "1.3": {"1.4": (1, 1)},
        "1.4": {},
    }
    assert failed(provider) == implied
    cell = Comparison.objects.get(suite__release="1.2", release="1.3")
    assert cell.get_absolute_url() in provider.get(f"/services/{service.id}/facet/matrix/").text
    difference = cell.failures[0]["differences"][0]
    assert (difference["expected"], difference["actual"]) == ("'EU'", "'IT'")
    assert "result.country" in provider.get(cell.get_absolute_url()).text

    assert failed(browser(outsider)) == {}
    keeping.change(cell.suite, owner, is_shared=True)
    assert failed(browser(outsider)) == {"1.2": implied["1.2"]}
