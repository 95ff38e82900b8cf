"""Stores applications, and says what state each component is in."""

from collections import Counter
from dataclasses import dataclass

from django.db import transaction

from certification.jobs.sandboxing import worked_out
from certification.selections import reading, searching, testing
from certification.selections.models import Application, ApplicationFile, Candidate, Search
from certification.selections.standing import Standing, standings
from portal.accounts.models import User
from portal.live import announce
from portal.sandbox.plain import Plain
from registry.descriptions.wording import clipped, count
from registry.specifications.reading import Files

LONGEST_CAPTION = 30
DELETED = "Stopped, because the component was deleted."


@dataclass(frozen=True)
class Component:
    search: Search
    standings: list[Standing]

    @property
    def chosen(self) -> Candidate | None:
        return next((e.candidate for e in self.standings if e.state == "suitable"), None)

    @property
    def counts(self) -> Counter[str]:
        return Counter(each.state for each in self.standings)

    @property
    def tally(self) -> list[tuple[str, int]]:
        return list(Counter(each.label for each in self.standings).items())

    @property
    def state(self) -> str:
        if self.chosen:
            return "ready"
        if self.counts["testing"]:
            return "testing"
        if self.counts["down"]:
            return "down"
        return "unfilled" if self.search.searched_at else "unsearched"

    @property
    def caption(self) -> str:
        if self.chosen:
            return clipped(self.chosen.service.name, LONGEST_CAPTION)
        return {
            "testing": f"Testing {count(self.counts['testing'], 'service')}",
            "down": "No suitable service is up",
            "unfilled": "No suitable service",
            "unsearched": "Not searched yet",
        }[self.state]


def upload(user: User, files: Files) -> Application:
    read = worked_out("Reading this application", reading.application, files)
    searching.require_room(user.organisation, len(read["components"]))
    return _store(Application(organisation=user.organisation), read)


def replace_files(application: Application, files: Files) -> Application:
    """A component that keeps its name keeps its look-up, and its candidates are tested again."""
    read = worked_out("Reading this application", reading.application, files)
    searches = list(application.searches.all())
    searching.require_room(application.organisation, len(read["components"]) - len(searches))
    for each in searches:
        searching.forget(each)
    return _store(application, read)


def search_for_all(application: Application, user: User) -> None:
    for each in application.searches.all():
        searching.repeat(each, user)


def delete(application: Application) -> None:
    for each in application.searches.all():
        testing.stop(each, DELETED)
    application.delete()
    announce(application.organisation_id)


def components_of(application: Application) -> list[Component]:
    rows = Candidate.objects.filter(search__application=application)
    rows = rows.select_related("service__provider", "run").defer("selection", "cases", "wrapper")
    found = standings(application.organisation, rows)
    searches = application.searches.defer("signatures").order_by("created_at")
    return [Component(s, [e for e in found if e.candidate.search_id == s.id]) for s in searches]


def drawing_of(application: Application, components: list[Component]) -> str:
    """An SVG. It is drawn again only when a component's state has changed."""
    states = {each.search.name: [each.state, each.caption] for each in components}
    if states != application.drawn_states:
        svg = worked_out("Drawing the graph", reading.drawn, application.contents(), states)
        application.drawing, application.drawn_states = svg, states
        Application.objects.filter(id=application.id).update(drawing=svg, drawn_states=states)
    return application.drawing


@transaction.atomic
def _store(application: Application, read: Plain) -> Application:
    application.name, application.description = read["name"], read["description"]
    application.paths, application.drawn_states = read["paths"], None
    application.save()
    application.files.all().delete()
    ApplicationFile.objects.bulk_create(
        ApplicationFile(application=application, name=name, content=content)
        for name, content in read["files"]
    )
    application.searches.exclude(name__in=read["components"]).delete()
    for name, fields in read["components"].items():
        application.searches.update_or_create(
            name=name, organisation=application.organisation, defaults=fields
        )
    application.searches.filter(follows=True).update(is_due=True)
    announce(application.id, application.organisation_id)
    return application
