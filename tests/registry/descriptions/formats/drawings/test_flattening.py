import pytest

from tests.registry.descriptions.samples import alone, edges, plantuml

REGIONS = ("state On {", "[*] --> a", "a --> b : x", "--", "[*] --> c", "c --> d : y", "}")


def flat(*lines):
    return alone(plantuml(*lines)).protocols[0]


def test_an_inner_transition_wins_over_an_outer_one():
    inner = ("state S {", "[*] --> a", "a --> b : x [n > 0]", "b --> a : x", "}")
    assert edges(flat("[*] --> S", *inner, "S --> t : x")) == [
        "a → b: x [input.n > 0]",
        "b → a: x",
        "a → t: x [not input.n > 0]",
    ]


def test_regions_multiply_and_answer_a_call_together():
    assert len(flat("[*] --> On", *REGIONS).states) == 4
    same = [line.replace(": y", ": x") for line in REGIONS]
    assert edges(flat("[*] --> On", *same)) == ["a + c → b + d: x"]


def test_a_fork_enters_each_region_and_a_join_waits_for_all():
    bars = ("state f <<fork>>", "state j <<join>>", "[*] --> s", "s --> f : go", *REGIONS)
    protocol = flat(*bars, "f --> a", "f --> c", "b --> j", "d --> j", "j --> t")
    assert not protocol.gaps
    assert set(edges(protocol)) == {
        *("s → a + c: go", "a + c → b + c: x", "a + c → a + d: y"),
        *("b + c → t: y", "a + d → t: x"),
    }


def test_guards_after_a_join_choose_the_way():
    ways = ("b --> j", "d --> j", "j --> t : [n = 0]", "j --> u : [n <> 0]")
    protocol = flat("state j <<join>>", "[*] --> On : / n = 0", *REGIONS, *ways)
    assert {"b + c → t: y [n = 0]", "b + c → u: y [n <> 0]"} <= set(edges(protocol))


def test_history_returns_to_the_state_that_was_left():
    inner = ("state S {", "[*] --> a", "a --> b : x", "}")
    protocol = flat("[*] --> S", *inner, "S --> p : pause", "p --> S[H] : resume")
    assert {"p (was a) → a: resume", "p (was b) → b: resume"} <= set(edges(protocol))


@pytest.mark.parametrize(("mark", "reached"), [("[H]", "a"), ("[H*]", "b")])
def test_only_deep_history_recalls_what_lies_deeper(mark, reached):
    inner = ("state S {", "[*] --> T", "state T {", "[*] --> a", "a --> b : x", "}", "}")
    protocol = flat("[*] --> S", *inner, "b --> p : pause", f"p --> S{mark} : resume")
    assert [e.target for e in protocol.edges if e.transition.call == "resume"] == [reached]


def test_a_composite_state_is_left_when_it_completes():
    inner = ("state S {", "[*] --> a", "a --> [*] : x", "}")
    assert edges(flat("[*] --> S", *inner, "S --> t")) == ["a → t: x"]


def test_a_choice_sees_the_values_after_the_call():
    lines = ("state c <<choice>>", "[*] --> a : / n = 5", "a --> c : pay / [n = n@pre - sum]")
    protocol = flat(*lines, "c --> a : [n > 0]", "c --> b : [else]")
    assert protocol.variables == {"n": 5}
    assert edges(protocol) == [
        "a → a: pay [n - input.sum > 0]",
        "a → b: pay [not n - input.sum > 0]",
    ]


def test_exit_effect_and_entry_run_in_that_order():
    actions = ("a : exit / n = n + 1", "b : entry / n = n - 3")
    protocol = flat("[*] --> a : / n = 0", "a --> b : x / n *= 2", *actions)
    assert str(protocol.transitions[0].set["n"]) == "(n + 1) * 2 - 3"


def test_an_unlabelled_arrow_to_the_end_marks_its_state_as_final():
    protocol = flat("[*] --> a", "a --> b : x", "b --> [*]")
    assert (protocol.final, protocol.gaps) == (("b",), [])


def test_a_labelled_start_is_a_state_of_its_own():
    assert edges(flat("[*] --> a : x", "a --> [*] : y")) == ["start → a: x", "a → end: y"]


@pytest.mark.parametrize(("text", "seconds"), [("after(500 ms)", 0.5), ("after 2 minutes", 120)])
def test_a_wait_has_its_unit(text, seconds):
    assert flat("[*] --> a", f"a --> b : {text}").transitions[0].after == seconds


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (("[*] --> On", *REGIONS, "On --> t : after 3 s"), "runs on while other states change"),
        (("[*] --> a", "a --> b : x", "a --> c : x"), "has two outcomes"),
        (("[*] --> a", "[*] --> b", "a --> b : x"), "which state comes first"),
        (
            ("state f <<fork>>", "[*] --> a", "a --> f : x", "f --> b", "f --> c"),
            "separate regions",
        ),
        (("state c <<choice>>", "[*] --> a", "a --> c : x", "c --> c"), "in a circle"),
        (("[*] --> a", "a --> S : x", "state S {", "b --> c : y", "}"), "needs one initial state"),
        (("[*] --> a", "a --> b : x", "!include more.puml"), "preprocessor"),
    ],
)
def test_what_cannot_be_flattened_faithfully_is_a_gap(lines, cause):
    protocol = flat(*lines)
    assert any(cause in each.message for each in protocol.gaps)
    assert any(each.pre.is_unreadable for each in protocol.transitions)


def test_too_many_combinations_of_states_are_a_gap():
    regions = (f"[*] --> a{n}\na{n} --> b{n} : x{n}\n--" for n in range(30))
    protocol = flat("[*] --> On", "state On {", *regions, "}")
    assert not protocol.transitions
    assert "more than 1,000 states" in protocol.gaps[0].message
