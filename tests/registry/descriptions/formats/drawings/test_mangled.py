"""No damaged file ends in anything but a result or a clear refusal."""

import re
from contextlib import suppress
from random import Random

import pytest

from registry.descriptions.exports.native import protocol_yaml
from registry.descriptions.exports.plantuml import plantuml as exported
from registry.descriptions.problems import SpecificationError
from registry.descriptions.summary import summarise
from tests.registry.descriptions.formats.drawings.samples import TOOLS
from tests.registry.descriptions.samples import ACCESS, alone, beside_interface, plantuml

ROUNDS = 15
TOKENS = re.compile(r'"[^"\n]*"|\w+|\s+|.')
ODDITIES = [*"{}[]()/:;'\"\\\n\0", "[*]", "-->", "--\n", "@pre", "[H]", "<<fork>>", "null", '""']
VERTICES = [*"abcdST", "[*]", "[*]", "S[H]", "T[H*]", "k", "f", "j", "e"]
LABELS = ["", "", "open", "read [count > 1]", "[else]", "after 1 s", "close / n++", "odd"]
LABELS += ["{automatic: true}", "[n > 1] {automatic: true}"]


def mangled(text, random):
    tokens = TOKENS.findall(text)
    for _ in range(random.randint(1, 4)):
        at = random.randrange(len(tokens))
        alike = [each for each in tokens if each[0] == tokens[at][0]]
        tokens[at : at + 1] = random.choices(random.choice([alike, tokens, ODDITIES]), k=at % 3)
    return "".join(tokens)


def survives(files, read):
    with suppress(SpecificationError):
        parts = read(files)
        summarise(parts)
        for protocol in parts.protocols:
            assert protocol.initial in protocol.states
            assert protocol_yaml(protocol)
            assert exported(protocol)


@pytest.mark.parametrize("name", TOOLS | ACCESS)
def test_mangled_files_are_read_or_refused(name):
    random = Random(name)
    for number in range(ROUNDS):
        files = {name: mangled((TOOLS | ACCESS)[name], random)}
        survives(files, alone if number % 3 else beside_interface)


def test_any_tangle_of_states_and_pseudostates_comes_to_an_end():
    random = Random(1)
    marks = [f"state {kind[0].replace('c', 'k')} <<{kind}>>" for kind in ("choice", "fork", "join")]
    for number in range(4 * ROUNDS):
        lines = [*marks, "state e <<exitPoint>>", "state S {", "--", "state T {", "}", "}"]
        for _ in range(random.randint(1, 20)):
            arrow = "{} --> {} : ".format(*random.choices(VERTICES, k=2)) + random.choice(LABELS)
            lines.insert(random.randint(0, len(lines)), arrow)
        survives(plantuml(*lines), alone if number % 8 else beside_interface)


@pytest.mark.parametrize("piece", ["[", "'", '"', "a.", "-", " ", "/", "<<", "#", "{call: ", "a "])
@pytest.mark.parametrize("start", ["", "state ", "a --> b : ", "a : ", "a --> b : x / "])
def test_long_runs_of_one_sign_do_not_hang(start, piece):
    line = start + piece * (9_000 // len(piece)) + "x"
    survives(plantuml("[*] --> a", line), alone)
    survives({"p.mmd": f"stateDiagram\n[*] --> a\n{line}"}, alone)


def test_effects_that_double_an_expression_are_cut_short():
    (protocol,) = alone(plantuml("[*] --> a", "a --> a : x / " + "n = n + n; " * 200)).protocols
    assert "too long an expression" in protocol.gaps[0].message
