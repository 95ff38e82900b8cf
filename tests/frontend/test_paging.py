import pytest

from certification.runs.models import Run
from certification.runs.queue import enqueue
from frontend import paging
from frontend.forms.processes import ServiceField
from portal.accounts import audit
from registry.services.listing import listed, set_status
from registry.services.models import Service, Status
from registry.uddi import directory
from tests.actors.members import api_of
from tests.actors.providers import submitted

ENDPOINT = "http://127.0.0.1:9/postage"


@pytest.fixture
def services(owner):
    made = [submitted(owner, ENDPOINT, name=name) for name in "ECADB"]
    for each in made:
        set_status(each, Status.LISTED)
    return made


def test_a_long_list_has_the_same_pages_as_a_short_one(services, monkeypatch):
    monkeypatch.setattr(paging, "LONG", 4)
    pages = paging.Pages(listed(), 2)
    assert [[each.name for each in page] for page in pages] == [["A", "B"], ["C", "D"], ["E"]]


@pytest.mark.parametrize(
    ("asked", "number", "goes_on"),
    [("", 1, True), ("3", 3, True), ("99", 5, False), ("²", 1, True)],
)
def test_a_log_is_counted_only_a_little_beyond_its_page(owner, monkeypatch, asked, number, goes_on):
    monkeypatch.setattr(paging, "PAGES_AHEAD", 1)
    for _ in range(8):
        audit.record(owner, "tested", owner, "Tested.", [owner.organisation])
    page = paging.LogPages(audit.log_of(owner.organisation), 2, asked).get_page(asked)
    assert (page.number, page.paginator.goes_on, page.has_next()) == (number, goes_on, goes_on)


@pytest.mark.parametrize("few_shared", [1, 100])
def test_own_and_shared_runs_come_once_each_in_both_directions(
    services, owner, outsider, monkeypatch, few_shared
):
    monkeypatch.setattr(paging.Newest, "page_size", 3)
    monkeypatch.setattr("certification.runs.queue.FEW_SHARED", few_shared)
    for each in services:
        enqueue(each, "trial", organisation=outsider.organisation, readers=[owner.organisation])
    services[0].runs.get(purpose="audition").readers.add(owner.organisation)
    Run.objects.filter(service__in=services[:2]).update(created_at=services[0].created_at)
    api, pages = api_of(owner), []

    answer = {"next": "/api/v1/runs/"}
    while answer["next"]:
        answer = api.get(answer["next"]).json()
        pages.append([each["id"] for each in answer["results"]])

    newest_first = [str(each.id) for each in Run.objects.order_by("-created_at", "-id")]
    assert pages == [newest_first[start : start + 3] for start in range(0, 10, 3)]
    second = api.get(api.get("/api/v1/runs/").json()["next"]).json()
    assert [each["id"] for each in api.get(second["previous"]).json()["results"]] == pages[0]


def test_among_too_many_services_one_is_named_by_its_address(services, monkeypatch):
    assert ServiceField(listed(), help_text="").widget.input_type == "select"
    monkeypatch.setattr("frontend.forms.processes.MOST_CHOICES", 4)
    field = ServiceField(listed(), help_text="")
    address = f"https://portal.example{services[1].get_absolute_url()}"
    assert (field.widget.input_type, field.clean(address)) == ("text", services[1])


def test_only_a_large_directory_remembers_its_choices(services, monkeypatch, outsider):
    def providers():
        [found] = [each for each in directory.filters({}) if each.name == "provider"]
        return [label for _, label in found.choices]

    monkeypatch.setattr(directory, "remembered", type(directory.remembered)("test", {}))
    assert providers() == ["Acme"]
    Service.objects.update(provider=outsider.organisation)
    monkeypatch.setattr(directory, "LARGE", 4)
    assert providers() == ["Rival"]
    Service.objects.update(provider=services[0].provider)
    assert providers() == ["Rival"]
