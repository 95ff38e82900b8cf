"""The two properties, for one random specification."""

from certification.engine.bindings.choice import serving_of
from certification.engine.mock.host import Host
from certification.engine.mock.random_walks import random_walks
from certification.engine.mock.stand_in import Mock
from certification.engine.mock.strength import strength
from certification.engine.options import Options
from certification.engine.reports.text import story
from certification.engine.run import audition
from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification

NEEDED = ("operation", "transition", "illegal call")


def audition_of_own_mock(specification, mocked=None, **options):
    with Host(Mock(mocked or specification, {}).respond) as host:
        options = Options(endpoint=host.address, policy=LOOPBACK, side_effects=True, **options)
        *_, finished = audition(specification, options)
    return finished.report


def assert_own_mock_passes(files, **options):
    """It may be inconclusive only about an operation that the protocol never lets succeed."""
    specification = read_specification(Bundle(files))
    # Read twice, so that the two sides share no more than a tester and a service do.
    report = audition_of_own_mock(specification, read_specification(Bundle(files)), **options)
    stories = [story(each.message, each.steps) for each in report.findings]
    assert not stories, "\n".join([*stories, files[1][1].decode()])
    if report.verdict != "passed":
        walks = random_walks(specification, {}, serving_of(specification.interface), seed=0)
        takes = [take for walk in walks for take in walk.takes if not take.reaction.form.fault]
        possible = {take.heard.responder.operation.name for take in takes}
        missed = [e for e in report.coverage if e.status == "missed" and e.kind in NEEDED]
        assert {
            each.name for each in missed
        } == specification.interface.operations.keys() - possible, missed
        assert missed, report.summary


def measured(files, **options):
    *_, last = strength(read_specification(Bundle(files)), {}, **options)
    return last.strength


def assert_nearly_all_are_caught(results, at_least):
    """Caught means failed. A mutant that leaves an audition inconclusive counts as missed."""
    missed = [m.description for each in results for m in (*each.survivors, *each.undecided)]
    differing = sum(each.together.of for each in results)
    assert differing >= at_least
    assert len(missed) <= 0.05 * differing, missed
