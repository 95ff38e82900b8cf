"""One suite, played by Audition and its peers against canned answers."""

import sys
from collections import defaultdict
from itertools import product
from statistics import median

from benchmarks.calls.clients import CEILING, CLIENTS, K6, K6_PARSING, OURS, ZEEP
from benchmarks.calls.measuring import (
    FIGURES,
    Sample,
    execute,
    figures,
    in_turn,
    ratios,
    spread,
    table,
)
from benchmarks.calls.orders import MISTAKES, SIZES, STYLES
from benchmarks.server import serving

TARGETS = {K6: 2, K6_PARSING: 2, ZEEP: 12}
CONNECTIONS = (1, 16)
CELL = ("Style", "Answer", "Connections")


def compare(rounds, scale):
    """Whether every target is met that the ceiling itself reaches."""
    samples, opened = defaultdict(lambda: defaultdict(list)), defaultdict(list)
    with serving({k: text for style in STYLES for k, text in style.answers().items()}) as server:
        _show_that_mistakes_are_caught(server)
        for number, style, connections in product(range(rounds), STYLES, CONNECTIONS):
            for client in in_turn(_clients_of(style), number):
                for size, sample, used in _samples(server, client, style, connections, scale):
                    cell = style.name, size, connections
                    samples[cell][client].append(sample)
                    opened[cell, client].append(used)
    rows = (
        (*cell, client.name, min(opened[cell, client]), *figures(taken))
        for cell, by_client in samples.items()
        for client, taken in by_client.items()
    )
    table("Suites: checked calls per CPU-second", (*CELL, "Client", "Opened", *FIGURES), rows)
    return _judge(samples)


def _clients_of(style):
    return [each for each in CLIENTS if style in each.styles]


def _show_that_mistakes_are_caught(server):
    for style, (mistake, (_, wrong)) in product(STYLES, MISTAKES.items()):
        endpoint = server.endpoint(f"{style.name}/{mistake}")
        able = [each for each in _clients_of(style) if each.validates or mistake == "wrong-total"]
        for client in able:
            result = execute(client.command(style, endpoint, 1, 1))
            # k6 names the check that failed, and the others the value.
            sign = "✗ total" if client in (K6, K6_PARSING) else wrong
            if not result.status or sign not in result.output:
                sys.exit(f"{client.name} missed {mistake} in {style.name}:\n{result.output}")
        print(f"{style.name}, {mistake}: caught by {'; '.join(each.name for each in able)}.")


def _samples(server, client, style, connections, scale):
    start_up, _ = _cost(server, client, style, "small", connections, connections)
    for size, usual in zip(SIZES, client.calls, strict=True):
        calls = max(round(usual * scale), connections)
        seconds, opened = _cost(server, client, style, size, calls, connections)
        yield size, Sample(calls, seconds, start_up), opened


def _cost(server, client, style, size, calls, connections):
    """The CPU-seconds of a run that passes, and the connections that it opened."""
    endpoint = server.endpoint(f"{style.name}/{size}")
    opened_before, served_before = server.counts()
    result = execute(client.command(style, endpoint, calls, connections))
    opened, served = server.counts()
    if result.status:
        sys.exit(f"{client.name} did not pass the right answer:\n{result.output}")
    if served - served_before != calls:
        sys.exit(f"{client.name} made {served - served_before} calls, not {calls}.")
    return result.seconds, opened - opened_before


def _judge(samples):
    rows = []
    for (cell, taken), (peer, target) in product(samples.items(), TARGETS.items()):
        if peer in taken:
            ours, ceiling = (ratios(taken[each], taken[peer]) for each in (OURS, CEILING))
            miss = "missed" if median(ceiling) >= target else "missed, as by the ceiling"
            outcome = "met" if median(ours) >= target else miss
            rows.append((*cell, peer.name, spread(ours, 2), spread(ceiling, 2), target, outcome))
    headings = (*CELL, "Peer", "Audition", "Ceiling", "Target", "Outcome")
    table("Suites: ratios to the peers, start-up subtracted", headings, rows)
    return all(row[-1] != "missed" for row in rows)
