"""Repeats the audition that earned a certificate, and suspends or reinstates it."""

from datetime import timedelta

from django.utils import timezone

from certification.alerts.raising import open_alerts
from certification.certificates import standing
from certification.certificates.models import Cause, Certificate
from certification.contracts import consent, monitors
from certification.contracts.jobs import MOST_FAILURES
from certification.contracts.judging import pending_checks, settle
from certification.contracts.models import Check, Monitor, Outcome
from certification.engine.judging.presence import NOT_SERVED, NOTHING_SERVED
from certification.engine.levels.breaches import KINDS
from certification.engine.levels.check import SLOW_CHECKS
from certification.runs.models import Run, Verdict
from certification.runs.purposes import Kind, Plan
from portal.network.messages import REFUSED_CERTIFICATE
from portal.sandbox.plain import Plain
from registry.standards.models import CURE_DAYS

ABSENT = {0, 502, 503, 504, *NOT_SERVED}
NARROWER = "The certificate covers calls with side effects, which are no longer allowed."


def cure_period(certificate: Certificate) -> timedelta:
    version = certificate.version
    return timedelta(days=version.standard.cure_days if version else CURE_DAYS)


class Retesting(Kind):
    is_scheduled = True

    def plan(self, run: Run) -> Plan:
        consent.renew_proof(run.service, run.endpoint)
        return super().plan(run)

    def finish(self, run: Run, report: Plain) -> None:
        for check in pending_checks(run):
            certificate = check.monitor.certificate
            assert certificate
            if "findings" in report:
                _read(check, run, certificate, report)
            settle(check, run, cure_period(certificate))
            _enforce(check, certificate)


def _read(check: Check, run: Run, certificate: Certificate, report: Plain) -> None:
    new = _unwaived(report["findings"], certificate)
    slow = [each for each in new if each["check"] in SLOW_CHECKS]
    wrong = [each for each in new if each["check"] not in SLOW_CHECKS]
    check.signs = dict.fromkeys(KINDS, "unknown")
    if not new and _is_out(run):
        check.signs["outage"], check.reasons["outage"] = "bad", run.summary
    elif not new and run.side_effects != certificate.run.side_effects:
        check.reasons["behaviour"] = NARROWER
    elif new or _is_as_certified(run, certificate.run):
        check.signs = dict.fromkeys(KINDS, "good")
    for kind, findings in (("behaviour", wrong), ("slowness", slow)):
        if findings:
            check.signs[kind], check.reasons[kind] = "bad", findings[0]["message"]
    if check.signs["outage"] != "unknown":
        check.usage = {"checks": 1, "outages": int(check.signs["outage"] == "bad")}
    check.failures = [
        {"case": each["operation"], "reason": each["message"], "differences": each["differences"]}
        for each in new[:MOST_FAILURES]
    ]


def _unwaived(findings: list[Plain], certificate: Certificate) -> list[Plain]:
    """Whatever the certificate's own run found, its certifier waived."""
    known = set(certificate.run.findings.values_list("key", flat=True))
    return [
        each
        for each in findings
        if each["level"] == "must"
        and each["key"] not in known
        and each["requirement"] not in certificate.waived
    ]


def _is_out(run: Run) -> bool:
    """Refused credentials are an answer, so they are no outage, even in a TLS handshake."""
    if any(each["message"].startswith(NOTHING_SERVED) for each in run.doubts):
        return True
    calls = [
        step["exchange"] for doubt in run.doubts for step in doubt["steps"] if step["exchange"]
    ]
    is_absent = all(each["status"] in ABSENT for each in calls)
    is_refused = any(each["failure"].endswith(REFUSED_CERTIFICATE) for each in calls)
    has_served = any(each["successes"] for each in run.timings)
    return bool(calls) and is_absent and not (is_refused or has_served)


def _is_as_certified(run: Run, earned: Run) -> bool:
    """With waivers the best possible run is no pass, but it leaves no new doubt."""
    if run.verdict == Verdict.PASSED:
        return True
    doubted = [{each["message"] for each in either.doubts} for either in (run, earned)]
    return run.verdict == earned.verdict and doubted[0] <= doubted[1]


def _enforce(check: Check, certificate: Certificate) -> None:
    """Only a re-test that is made after the cure period suspends, and never the clock alone."""
    if check.outcome == Outcome.PASSED:
        standing.lift(certificate, Cause.RETEST, "A re-test passed.")
    for alert in open_alerts(certificate.id):
        assert alert.suspends_at
        if alert.suspends_at > timezone.now():
            monitors.hurry(Monitor.objects.filter(id=check.monitor_id), alert.suspends_at)
        elif check.signs.get(alert.kind) == "bad":
            trouble = alert.get_kind_display().lower()
            reason = f"Re-tests have shown {trouble} since {alert.created_at:%-d %B %Y}."
            standing.suspend(certificate, Cause.RETEST, reason)
