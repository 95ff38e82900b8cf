import pytest
from django.core.exceptions import ValidationError

from certification.engine.options import Options
from certification.reviews import deciding, library
from certification.reviews.dossier import Dossier
from certification.runs.additions import with_additions
from portal.network.policy import LOOPBACK
from tests.actors.certifiers import SPOT_CHECKS, approved, postage, settled, waived
from tests.actors.providers import files

pytestmark = pytest.mark.usefixtures("short_auditions")

OPTIONS = Options(endpoint="http://127.0.0.1:1/", policy=LOOPBACK)
STRICT = b"""\
protocol: Strict
initial: open
transitions:
  - {from: open, call: zones, post: size(result.zone) = 4}
"""


def test_an_added_suite_runs_apart_and_is_named_apart(review, lab):
    suite = SPOT_CHECKS.replace(b"    steps:", b"    requirement: POST-6\n    steps:")
    [name] = (name for name, _ in postage() if "suite" in name)
    material = library.add(review, lab, [(name, suite)])
    settled(review)
    assert not Dossier(review).obstacles()

    claims = deciding.approve(review, lab, review.revision).claims

    [added] = claims["additions"]
    assert (added["name"], added["sha256"]) == ("Spot checks", material.digest)
    assert (added["checked"]["verdict"], added["checked"]["calls"]) == ("passed", 1)
    assert claims["specification"]["sha256"] == review.version.specification.digest
    assert claims["requirements"]["met"] == ["POST-1", "POST-6"]


def test_a_failing_addition_blocks_approval_until_it_is_removed(review, lab):
    material = library.add(waived(review, lab), lab, [("strict.yaml", STRICT)])
    [point] = Dossier(settled(review)).blocking
    assert (review.verdict, point.findings[0].operation) == ("failed", "zones")

    deciding.run_again(review, lab)
    assert [p.attempt.material for p in Dossier(settled(review)).parts] == [None, material]
    library.remove(review, lab, material)
    assert approved(review, lab).claims["additions"] == []


def test_an_added_protocol_never_stands_beside_the_bodys():
    lenient = b"protocol: Lenient\ninitial: any\ntransitions: [{from: any, call: open}]"
    tested, _ = with_additions(files("files"), [("access.protocol.yaml", lenient)], OPTIONS)
    assert [each.name for each in tested.protocols] == ["Lenient"]
    assert (list(tested.interface.operations), tested.suites) == (["open"], [])


def test_a_certifiers_specification_cannot_declare_an_operation_safe():
    claimed = dict(postage()) | {"audition.yaml": b"safe: [zones]"}
    tested, _ = with_additions(list(claimed.items()), postage(), OPTIONS)
    assert [name for name, each in tested.interface.operations.items() if each.safe] == ["zones"]


def test_files_that_do_not_fit_are_refused_with_their_place(review, lab):
    for upload, complaint in (
        ([("a.yaml", SPOT_CHECKS.replace(b"quote", b"qoute"))], r"a.yaml:5: no operation 'qoute'"),
        ([("a.yaml", SPOT_CHECKS), ("audition.yaml", b"safe: [quote]")], "whole specification"),
        ([("a.yaml", SPOT_CHECKS.replace(b"zone: home", b"zone: =params.z"))], "parameter 'z'"),
    ):
        with pytest.raises(ValidationError, match=complaint):
            library.add(review, lab, upload)
    assert not library.library_of(lab).exists()
