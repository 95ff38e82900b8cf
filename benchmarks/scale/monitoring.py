"""Fills in contracts, with their runs, checks, roll-ups and alerts.

The cast's subscriber has one contract in 20, and one service has one in 50. One contract is as
large as any can be: it has been checked every ten seconds for a year.
"""

from dataclasses import asdict

from benchmarks.scale.copying import ago, copies, either, id_of, key
from benchmarks.scale.directory import PER_FIRM
from certification.alerts.models import Alert, Delivery
from certification.contracts import history
from certification.contracts.models import Contract, Monitor, Outcome, Rollup
from certification.limits.models import Usage
from certification.runs.models import Run

RUNS_EACH, CHECKS_EACH, ROLLUPS_EACH = 7, 100, 10
SHORTEST_INTERVAL = 10


class Monitoring:
    """Its methods give SQL for what belongs to the contract with that number."""

    def __init__(self, directory):
        self.directory, self.size = directory, directory.size
        self.large = Contract.objects.get(id=directory.staged["contracts"]["contract"])
        self.check = self.large.monitor.checks.filter(outcome=Outcome.PASSED).first()

    def service(self, n="n"):
        return either(f"({n}) % 50 = 7", id_of(self.large.service), key("service", n))

    def provider(self, n="n"):
        large = id_of(self.large.service.provider)
        return either(f"({n}) % 50 = 7", large, self.directory.provider(n))

    def subscriber(self, n="n"):
        other = key("firm", f"(({n}) / {PER_FIRM} + 1 + ({n}) % 7) % {self.size // PER_FIRM}")
        return either(f"({n}) % 20 = 3", id_of(self.large.subscriber), other)

    def fill(self):
        self._contracts()
        self._runs()
        self._checks()
        self._largest()
        self._alerts()

    def _contracts(self):
        copies(
            self.large,
            self.size,
            id=key("contract"),
            created_at=ago("n", "5 minutes"),
            name="'Contract ' || n",
            service_id=self.service(),
            subscriber_id=self.subscriber(),
            certifier_id=either("n % 100 = 5", "certifier_id", "NULL"),
        )
        copies(self.large.events.first(), 2 * self.size, contract_id=key("contract", "n / 2"))
        watch = {"key": "md5(n::text)", "due_at": "now() + (n % 86400 + 86400) * interval '1 s'"}
        own = {"id": key("monitor"), "contract_id": key("contract"), "service_id": self.service()}
        copies(self.large.monitor, self.size, **own, **watch)
        seal = {"contract_id": "NULL", "certificate_id": key("seal"), "service_id": key("service")}
        copies(self.large.monitor, self.size, "n % 10 <> 9", **seal, **watch)

    def _runs(self):
        run, contract, count = self.check.run, f"n % {self.size}", RUNS_EACH * self.size
        at = f"now() - interval '1 day' * ({count} - n) / {count}"
        copies(
            run,
            count,
            id=key("run"),
            **dict.fromkeys(("created_at", "started_at", "served_at", "finished_at"), at),
            service_id=self.service(contract),
            organisation_id=self.subscriber(contract),
            subject=key("monitor", contract),
            number=f"1 + n / {self.size}",
        )
        reader = Run.readers.through.objects.filter(run=run).first()
        copies(reader, count, run_id=key("run"), organisation_id=self.provider(contract))
        copies(
            Usage.objects.filter(service=self.large.service).first(),
            3 * self.size,
            day=f"current_date - (n / {self.size})::int",
            service_id=self.service(contract),
            organisation_id=self.subscriber(contract),
            user_id="NULL",
            host=f"'firm' || {contract} / {PER_FIRM} || '.example:443'",
        )

    def _checks(self):
        """In the order of time, as they would be written, so one contract's lie far apart."""
        count, monitor = CHECKS_EACH * self.size, key("monitor", f"n % {self.size}")
        at = f"now() - interval '1 day' * ({count} - n) / {count}"
        copies(
            self.check,
            count,
            id="(lpad(to_hex(n), 12, '0') || '00000000000000000000')::uuid",
            created_at=at,
            at=at,
            monitor_id=monitor,
            run_id=key("run", f"n % {RUNS_EACH * self.size}"),
        )
        hour = f"date_trunc('hour', {ago(f'n / {self.size}', '1 hour')})"
        copies(self._rollup(), ROLLUPS_EACH * self.size, monitor_id=monitor, at=hour)

    def _rollup(self):
        """An hour of checks whose times fell in thirty buckets."""
        tally = history.added([history.Tally.of(self.check)] * 30)
        for number in range(30):
            tally.usage.time(next(iter(tally.usage.buckets)), 0.02 * 1.06**number)
        Rollup.objects.filter(monitor=self.large.monitor).update(tally=asdict(tally))
        return self.large.monitor.rollups.latest("at")

    def _largest(self):
        checks = int(history.CHECKS_KEPT.total_seconds()) // SHORTEST_INTERVAL
        at = ago("n + 1", f"{SHORTEST_INTERVAL} seconds")
        copies(self.check, checks, at=at)
        own = {"created_at": at, "number": "1000 + n", "served_at": at, "finished_at": at}
        copies(self.check.run, checks, **own)
        rollup, days = self._rollup(), history.HOURS_KEPT.days
        rollup.monitor.rollups.exclude(id=rollup.id).delete()
        copies(rollup, days * 24, at="at - (n + 1) * interval '1 hour'")
        day = f"date_trunc('day', at) - (n + {days + 1}) * interval '1 day'"
        copies(rollup, 365 - days, at=day, is_daily="true")
        began = self.large.created_at.replace(year=self.large.created_at.year - 1, day=1)
        changes = {"created_at": began, "starts_on": began.date(), "interval": SHORTEST_INTERVAL}
        Contract.objects.filter(id=self.large.id).update(**changes)
        Monitor.objects.filter(contract=self.large).update(created_at=began)

    def _alerts(self):
        """One for each contract, of which one in 50 is open."""
        alert, at = Alert.objects.filter(subject=self.large.id).first(), ago("n", "1 minute")
        is_open = "n % 1000 < 20"
        copies(
            alert,
            self.size,
            id=key("alert"),
            created_at=at,
            subject=key("contract"),
            service_id=self.service(),
            resolved_at=either(is_open, "NULL", at),
        )
        for party in (self.subscriber(), self.provider()):
            told = {"alert_id": key("alert"), "organisation_id": party, "created_at": at}
            is_new = "true" if party == self.subscriber() else f"{party} <> {self.subscriber()}"
            copies(alert.notices.first(), self.size, is_new, is_open=is_open, **told)
        sent = {"alert_id": key("alert"), "organisation_id": self.subscriber(), "created_at": at}
        delivery = Delivery.objects.get(id=self.directory.staged["contracts"]["delivery"])
        copies(delivery, self.size, state="'sent'", mail_id="NULL", **sent)
