"""Auditions a service on loopback from a specification given as text."""

from certification.engine.options import Options
from certification.engine.run import audition
from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle
from registry.descriptions.specification import read_specification


def report_of(files, endpoint, **options):
    bundle = Bundle((n, c.encode() if isinstance(c, str) else c) for n, c in files.items())
    chosen = Options(endpoint=endpoint, **{"policy": LOOPBACK, "side_effects": True} | options)
    *_, finished = audition(read_specification(bundle), chosen)
    return finished.report


def musts(report):
    return [each for each in report.findings if each.level == "must"]
