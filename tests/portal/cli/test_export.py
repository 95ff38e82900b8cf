import pytest

from portal.cli.main import main
from tests.registry.descriptions.samples import DRAWN, FOLDER, alone


@pytest.mark.parametrize(("form", "suites"), [("yaml", 1), ("plantuml", 0), ("xmi", 0)])
def test_what_is_printed_can_be_read_again(capsys, form, suites):
    assert main(["export", str(FOLDER), "--to", form]) == 0
    parts = alone({"exported": capsys.readouterr().out})
    assert ([len(each.edges) for each in parts.protocols], len(parts.suites)) == ([9], suites)


def test_one_of_several_protocols_is_chosen_by_name(capsys):
    assert main(["export", str(DRAWN), "--to", "svg"]) == 2
    assert "--name: Access, Access 2 or Access 3." in capsys.readouterr().err
    assert main(["export", str(DRAWN), "--to", "svg", "--name", "Access 2"]) == 0
    assert capsys.readouterr().out.startswith("<svg")
