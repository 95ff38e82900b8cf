import json

import pytest

from portal.cli.main import main
from tests.registry.descriptions.samples import DRAWN, FOLDER


def test_a_folder_is_listed_with_its_parts(capsys):
    assert main(["inspect", str(FOLDER)]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("File service 1.0 (WSDL)\n\n4 operations\n")
    assert "  Access: 3 states, 8 transitions\n" in printed


@pytest.mark.parametrize(
    ("path", "kind", "key"),
    [
        (FOLDER / "content.suite.yaml", "suite", "cases"),
        (DRAWN / "access.uml", "protocol", "machines"),
    ],
)
def test_a_suite_or_a_drawing_can_be_inspected_alone(capsys, path, kind, key):
    assert main(["inspect", str(path), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["kind"], len(summary[key]), summary["warnings"]) == (kind, 1, [])


def test_a_file_of_no_known_kind_is_wrong_input(capsys, tmp_path):
    (tmp_path / "notes.txt").write_text("Remember the milk.")
    assert main(["inspect", str(tmp_path)]) == 2
    assert "notes.txt: this is no WSDL" in capsys.readouterr().err
