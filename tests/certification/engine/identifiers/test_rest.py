import re
from dataclasses import replace

import pytest

from tests.certification.engine.identifiers.kennel import (
    CRUD,
    ID,
    NAMED,
    OWNER,
    THEIRS,
    VETS,
    Kennel,
    document,
    operation,
    record,
)
from tests.support.auditions import musts, report_of
from tests.support.servers import serve


def run(kennel, paths, inputs=None, **options):
    files = {"api.json": document(paths)} | (
        {"audition.yaml": f"inputs: {inputs}"} if inputs else {}
    )
    with serve(kennel) as url:
        return report_of(files, url, **{"max_calls": 600, **options})


def doubts(report):
    return " ".join(each.message for each in report.doubts)


def only(*paths):
    return {path: CRUD[path] for path in paths}


@pytest.mark.parametrize("seed", [0, 1])
def test_a_correct_service_passes_and_is_left_as_it_was_found(seed):
    report = run(kennel := Kennel(), CRUD, seed=seed, max_calls=None)
    assert report.verdict == "passed", report.summary
    assert kennel.trespasses == []
    assert kennel.things == THEIRS
    assert report.notes == []


def test_a_listed_id_is_read_but_never_deleted():
    report = run(kennel := Kennel(), VETS)
    assert {each.name: each.status for each in report.coverage if each.kind == "operation"} == {
        "listVets": "covered",
        "getVet": "covered",
        "deleteVet": "missed",
    }
    assert report.verdict == "inconclusive"
    assert "this run created nothing to give it as 'id'" in doubts(report)
    assert (kennel.trespasses, kennel.things) == ([], THEIRS)


def test_an_id_that_the_provider_supplies_is_used_and_never_varied():
    kennel = Kennel()
    kennel.things["/vets/77"] = {"id": 77, "name": "spare"}
    report = run(kennel, VETS, "{deleteVet: {id: 77}}")
    assert report.verdict == "passed", report.summary
    assert (kennel.trespasses, kennel.things) == ([], THEIRS)


def test_a_call_that_would_wipe_a_collection_waits_for_the_providers_word():
    paths = {"/vets": {"delete": operation("clearVets")}}
    report = run(kennel := Kennel(), paths)
    assert (report.verdict, report.calls, kennel.things) == ("inconclusive", 0, THEIRS)
    assert "takes no id that would limit it" in doubts(report)
    assert run(kennel, paths, "{clearVets: {}}").verdict == "passed"
    assert "/vets/1" not in kennel.things


def test_an_optional_id_is_always_sent_to_a_call_that_removes():
    class ByQuery(Kennel):
        def __call__(self, call):
            if call.method == "DELETE":
                call = replace(call, path=call.path.replace("?id=", "/"))
            return super().__call__(call)

    remove = operation("deleteOwners", parameters=[{"name": "id", "in": "query", "schema": ID}])
    report = run(kennel := ByQuery(), {"/owners": CRUD["/owners"] | {"delete": remove}})
    assert report.verdict == "passed", report.summary
    assert kennel.things == THEIRS


def test_a_link_feeds_a_field_whose_name_says_nothing():
    add = operation("addOwner", NAMED, 201, record("data", data=record("id", id=ID)))
    link = {"operationId": "deleteOwner", "parameters": {"whoid": "$response.body#/data/id"}}
    add["responses"]["201"]["links"] = {"remove": link}

    class Elsewhere(Kennel):
        def answer(self, method, path, body):
            return super().answer(method, path.replace("/people", "/owners"), body)

    paths = {"/owners": {"post": add}, "/people/{whoid}": {"delete": operation("deleteOwner")}}
    report = run(kennel := Elsewhere(), paths, max_calls=None)
    assert report.verdict == "passed", report.summary
    assert kennel.things == THEIRS


def declaring(created, found):
    add = operation("addOwner", NAMED, 201, created)
    add["responses"] |= operation("", answer=found)["responses"]
    return {"/owners": {"post": add}, **only("/owners/{id}")}


def test_a_thing_that_a_call_only_found_is_not_taken_for_the_runs_own():
    class FindsOrCreates(Kennel):
        def answer(self, method, path, body):
            if method == "POST" and body == {"name": "rex"}:
                return 200, {"data": self.things["/owners/1"]}
            return super().answer(method, path, body)

    owner = record("data", data=OWNER)
    report = run(kennel := FindsOrCreates(), declaring(owner, owner))
    assert report.verdict == "passed", report.summary
    assert (kennel.trespasses, kennel.things) == ([], THEIRS)


def test_a_201_that_a_generator_added_does_not_hide_what_a_200_created():
    class Always200(Kennel):
        def answer(self, method, path, body):
            status, thing = super().answer(method, path, body)
            return 200 if status == 201 else status, thing

    report = run(kennel := Always200(), declaring(None, record("data", data=OWNER)))
    assert report.verdict == "passed", report.summary
    assert kennel.things == THEIRS


def test_what_cannot_be_removed_is_listed():
    report = run(kennel := Kennel(), only("/owners"), max_calls=30)
    left = {path.rpartition("/")[2] for path in kennel.things.keys() - THEIRS.keys()}
    [note] = report.notes
    assert note.startswith(f"addOwner created {len(left)} things that could not be removed: ")
    assert set(re.findall(r"\d+", note.partition(":")[2])) == left


def test_an_operation_that_never_succeeds_is_named_with_its_refusal_and_fields():
    class Picky(Kennel):
        def answer(self, method, path, body):
            is_known = body == {"name": "Zebedee"}
            return (
                super().answer(method, path, body)
                if is_known
                else (422, {"message": "Unknown name"})
            )

    paths = {"/owners": {"post": CRUD["/owners"]["post"]}}
    assert doubts(run(Picky(), paths, max_calls=60)) == (
        "addOwner never succeeded: it refused every call, the last with status 422: Unknown name. "
        "Supply working values for name under 'inputs'."
    )
    assert run(Picky(), paths, "{addOwner: {name: Zebedee}}", max_calls=60).verdict == "passed"


class CrashesAtThirty(Kennel):
    def answer(self, method, path, body):
        is_oldest = method == "PUT" and isinstance(body, dict) and body.get("age") == 30
        return (
            (500, {}) if is_oldest and path in self.things else super().answer(method, path, body)
        )


class CrashesOnAnInvalidNote(Kennel):
    def answer(self, method, path, body):
        is_long = path == "/visits" and re.search(r"'note': '[^']{21}", str(body))
        return (500, {}) if is_long else super().answer(method, path, body)


class CrashesOnLargeIds(Kennel):
    def answer(self, method, path, body):
        is_large = method == "GET" and re.fullmatch(r"/owners/\d{7,}", path)
        return (500, {}) if is_large else super().answer(method, path, body)


class AnswersAgeAsText(Kennel):
    def answer(self, method, path, body):
        status, thing, *rest = super().answer(method, path, body)
        is_wrong = method == "GET" and "/pets/" in path and status == 200
        return status, thing | {"age": "old"} if is_wrong else thing, *rest


@pytest.mark.parametrize(
    ("faulty", "check", "story"),
    [
        (CrashesAtThirty, "graceful", ["addOwner", "addPet", "replacePet"]),
        (CrashesOnLargeIds, "graceful", ["getOwner"]),
        (AnswersAgeAsText, "schema", ["getPet"]),
    ],
)
def test_a_fault_is_found_and_shortened_without_touching_anybodys_data(faulty, check, story):
    report = run(kennel := faulty(), CRUD, max_calls=None)
    [finding] = musts(report)
    assert (finding.check, [step.operation for step in finding.steps]) == (check, story)
    assert "only sometimes" not in finding.message
    assert (kennel.trespasses, kennel.things) == ([], THEIRS)


def test_an_invalid_part_is_sent_and_replayed_without_the_examples_id():
    report = run(kennel := CrashesOnAnInvalidNote(), CRUD, max_calls=None)
    [finding] = musts(report)
    assert finding.operation == "bookVisit"
    assert "only sometimes" not in finding.message
    assert (kennel.trespasses, kennel.things) == ([], THEIRS)


def test_an_example_of_a_natural_key_or_a_bare_noun_never_reaches_a_side_effect():
    sku, user = {"type": "string", "example": "SKU-1"}, {"type": "integer", "example": 2}
    paths = {
        "/users": {"post": operation("createUser", status=201, answer=record("id", id=ID))},
        "/bans": {"post": operation("ban", record("user", user=user))},
        "/prices": {"post": operation("price", record("sku", sku=sku))},
    }
    bodies = []

    def shop(call):
        bodies.append(call.body)
        return (201, "application/json", '{"id": 77}') if call.path == "/users" else (200, "", "")

    run(shop, paths, strategies=("disciplined",), max_calls=100)
    assert {body for body in bodies if b"user" in body} == {b'{"user":77}'}
    skus = [body for body in bodies if b"sku" in body]
    assert skus
    assert not any(b"SKU-1" in body for body in skus)


class Forgetful(Kennel):
    """Crashes when asked to delete what is gone."""

    def answer(self, method, path, body):
        is_gone = method == "DELETE" and path not in self.things
        return (500, None) if is_gone else super().answer(method, path, body)


def test_a_crash_on_removing_a_thing_twice_is_found():
    report = run(kennel := Forgetful(), only("/users", "/users/{login}"), max_calls=80)
    [finding] = musts(report)
    assert [each.operation for each in finding.steps] == ["addUser", "deleteUser", "deleteUser"]
    assert kennel.trespasses == []


def test_a_number_that_may_have_been_given_out_again_is_not_removed_twice():
    assert run(Forgetful(), only("/owners", "/owners/{id}"), max_calls=120).verdict == "passed"


def test_a_request_with_no_rule_to_break_does_not_count_as_a_miss():
    report = run(Kennel(), {"/vets": VETS["/vets"]}, max_calls=20)
    [item] = [each for each in report.coverage if each.kind == "invalid message"]
    assert (item.status, item.reason) == ("infeasible", "its request has no rule to break")
