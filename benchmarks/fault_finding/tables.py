"""The results as Markdown."""

from statistics import median

from benchmarks.fault_finding.service import KINDS


def summary(results):
    """One column for each tester. `results` has each one's trials."""
    columns = {name: _figures(trials) for name, trials in results.items()}
    labels = next(iter(columns.values()))
    rows = ([label, *(each[label] for each in columns.values())] for label in labels)
    return _table(["", *columns], rows)


def by_fault(results):
    rows = (
        [trials[0].service.name, trials[0].fault, *(_number(each.first) for each in trials)]
        for trials in zip(*results.values(), strict=True)
        if trials[0].fault
    )
    return _table(["Service", "Fault", *results], rows)


def _figures(trials):
    faulty = [each for each in trials if each.fault]
    kinds = {kind: [t for t in faulty if t.service.faults[t.fault] == kind] for kind in KINDS}
    return {
        "**Faults found**": f"**{_found(faulty)}**",
        **{kind: _found(each) for kind, each in kinds.items()},
        "False alarms": str(sum(len(each.complaints) for each in trials if not each.fault)),
        "Median calls in all": _median([each.calls for each in trials]),
        "Median calls to the first finding": _median([t.first for t in faulty if t.first]),
    }


def _found(trials):
    return f"{sum(bool(each.complaints) for each in trials)} of {len(trials)}"


def _median(numbers):
    return _number(median(numbers) if numbers else None)


def _number(calls):
    return "-" if calls is None else f"{calls:,.0f}"


def _table(head, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *rows))
