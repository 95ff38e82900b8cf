"""Help, complaints, and the reference that is made from them."""

import subprocess
import sys
from importlib.metadata import version

import pytest

from portal.cli.main import main
from portal.cli.usage import parser_for
from tests.docs import commands


def said(capsys, *words):
    with pytest.raises(SystemExit) as ending:
        main(words)
    return ending.value.code, "".join(capsys.readouterr())


def test_every_command_shows_an_example_of_itself_and_explains_every_option():
    for command in commands.below(parser_for()):
        own = [each for each in command.examples.values() if f"{command.prog} " in f"{each} "]
        assert own, command.prog
        assert own[0] in command.format_help()
        assert [e.dest for e in command._actions if not (e.help or e.metavar == "COMMAND")] == []


def test_the_reference_says_what_the_commands_do():
    assert commands.PAGE.read_text() == commands.page(), "Run `python -m tests.docs.commands`."


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ("rnu", "audition: there is no command 'rnu'. Did you mean 'run'?"),
        ("minimize", "Did you mean 'minimise'?"),
        ("process tset", "audition process: there is no command 'tset'. Did you mean 'test'?"),
        ("inspect a --jsno", "there is no option '--jsno'. Did you mean '--json'?"),
        ("export a --to png", "--to: there is no 'png'. Choose from yaml, plantuml, xmi, svg."),
        ("export a", "audition export: this needs --to."),
        ("sample a --out b --seed x", "--seed: 'x' is not a whole number."),
        ("completion bash zsh", "audition completion: 'zsh' was not expected."),
        ("", "Test a service:\n  run "),
    ],
)
def test_a_wrong_call_exits_with_2_and_says_what_was_probably_meant(capsys, line, complaint):
    status, text = said(capsys, *line.split())
    assert (status, complaint in text) == (2, True), text


def test_help_and_version_work_as_words_too(capsys):
    assert said(capsys, "version") == (0, f"audition {version('audition')}\n")
    assert said(capsys, "help", "process", "draw") == said(capsys, "process", "draw", "--help")


def test_a_path_may_follow_an_option():
    words = ["inspect", "a", "--json", "b"]
    assert parser_for(words).parse_args(words).paths == ["a", "b"]


def test_the_list_of_commands_loads_no_engine():
    script = (
        "import sys; from portal.cli.main import parser_for; parser_for([]).format_help(); "
        "print({name.partition('.')[0] for name in sys.modules} & {'registry', 'django', 'lxml'})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
