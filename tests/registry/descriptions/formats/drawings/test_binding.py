import pytest

from registry.descriptions.summary import summarise
from registry.specifications.manifests import ManifestFile
from tests.registry.descriptions.samples import alone, beside_interface, edges, plantuml, refusal

PROSE = plantuml("[*] --> a", "a --> b : open the file [for reading] / log it", "b --> a")


def bound(label, manifest=""):
    files = plantuml("[*] --> a : / n = 0; m = 0", f"a --> b : {label}")
    return beside_interface(files | {"audition.yaml": manifest}).protocols[0]


@pytest.mark.parametrize("label", ["open", "OPEN", "Open()", "o_pen", "open(Mode: String)"])
def test_labels_match_across_case_and_separators(label):
    assert edges(bound(label)) == ["a → b: open"]


@pytest.mark.parametrize(
    "label", ["open('read')", "open(append)", "!open", "after 30", "open, shut"]
)
def test_a_label_that_says_more_than_a_name_stays_unbound(label):
    (gap,) = bound(label).gaps
    assert str(gap).startswith(f"p.puml:3: '{label}' names no operation")


def test_one_label_may_name_several_operations():
    assert edges(bound("read, write")) == ["a → b: read", "a → b: write"]


@pytest.mark.parametrize("guard", ["mode = Mode::READ", "Mode == READ", "input.mode = 'Read'"])
def test_enumeration_literals_take_the_spelling_of_the_interface(guard):
    assert edges(bound(f"open [{guard}]")) == ["a → b: open [input.mode = 'read']"]


@pytest.mark.parametrize(
    ("post", "check", "changes"),
    [
        ("n = n@pre + count", "true", {"n": "n + input.count"}),
        ("result.position = n and self.n = n@pre + 1", "result.position = n + 1", {"n": "n + 1"}),
        ("m = n * 2 and n = count", "true", {"m": "input.count * 2", "n": "input.count"}),
        ("result.position = n", "result.position = n", {}),
        ("n = result.position", "true", {"n": "result.position"}),
    ],
)
def test_a_postcondition_gives_the_new_values(post, check, changes):
    (transition,) = bound(f"read / [{post}]").transitions
    assert str(transition.post) == check
    assert {name: str(value) for name, value in transition.set.items()} == changes


def test_a_postcondition_that_only_may_set_a_variable_is_a_gap():
    (gap,) = bound("read / [result.position > 1 implies n = 1]").gaps
    assert "does not say what 'n' becomes" in gap.message


@pytest.mark.parametrize(("text", "gaps"), [("Open", 1), ("Waiting", 0), ("open()", 0)])
def test_a_description_that_names_an_operation_is_not_guessed_at(text, gaps):
    files = plantuml("[*] --> a", "a --> a : close", f"a : {text}")
    assert len(beside_interface(files).protocols[0].gaps) == gaps


def test_the_summary_lists_what_is_unbound_with_likely_matches():
    (machine,) = summarise(beside_interface(PROSE))["machines"]
    assert [(each["label"], each["line"], each["likely"]) for each in machine["unbound"]] == [
        ("open the file", 3, ["open"]),
        ("b -> a", 4, []),
    ]
    assert machine["unread"] == [{"text": "for reading", "line": 3}, {"text": "log it", "line": 3}]


@pytest.mark.parametrize(
    "before", ["", "# ours\nversion: 1.10", "drawings:\n  p: {}\n\n# ours\nversion: 1.10\n"]
)
def test_chosen_bindings_join_the_manifest_and_close_the_gaps(before):
    chosen = {
        "labels": {"open the file": "open", "b -> a": {"after": 2}},
        "phrases": {"for reading": "mode = 'read'", "log it": ""},
    }
    files = ManifestFile([("audition.yaml", before.encode())]).files_with("drawings", {"p": chosen})
    text = dict(files)["audition.yaml"].decode()
    parts = beside_interface(PROSE | {"audition.yaml": text})
    assert edges(parts.protocols[0]) == ["a → b: open [input.mode = 'read']", "b → a: after 2 s"]
    assert not parts.protocols[0].gaps
    assert ("# ours\nversion: 1.10" in text) == bool(before)


def test_the_manifest_adds_what_a_label_cannot_say():
    extras = "{inputs: {count: 3}, set: {seen: result.text}, within: 2}"
    manifest = f"drawings: {{p.puml: {{variables: {{seen: null}}, labels: {{read: {extras}}}}}}}"
    (transition,) = bound("read", manifest).transitions
    assert (str(transition.set["seen"]), transition.within) == ("result.text", 2)
    assert transition.inputs["count",].value == 3


@pytest.mark.parametrize(
    ("drawings", "message"),
    [
        ("{q.puml: {}}", "there is no drawing 'q.puml'. Did you mean 'p.puml'?"),
        ("{p: {labels: {open the fil: open}}}", "Did you mean 'open the file'?"),
        ("{p: {labels: {open the file: opn}}}", "no operation 'opn' in files.wsdl. Did you mean"),
        ("{p: {initial: aa}}", "there is no state 'aa'. Did you mean 'a'?"),
    ],
)
def test_a_slip_in_a_binding_is_an_error(drawings, message):
    said = refusal(PROSE | {"audition.yaml": f"drawings: {drawings}"})
    assert said.startswith("audition.yaml:1: ")
    assert message in said


def test_one_word_in_common_is_enough_for_a_suggestion():
    interface = "openapi: 3.0.3\ninfo: {title: T}\npaths: {/a: {post: {operationId: BootNotice}}}"
    files = plantuml("[*] --> a", "a --> b : charge point boots") | {"api.yaml": interface}
    (machine,) = summarise(alone(files))["machines"]
    assert machine["unbound"][0]["likely"] == ["BootNotice"]
