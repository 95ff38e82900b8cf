"""Times what a proxy adds to a call, with PostgreSQL, Redis and the worker in its own process."""

import argparse
import statistics
import sys
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from queue import Queue
from threading import Event
from urllib.parse import urlsplit

from portal.demo.examples.catalogue import TRAVEL
from portal.demo.examples.host import ExampleHost
from portal.demo.examples.soap import envelope
from portal.demo.examples.travel import HOTEL, Travel
from tests.samples.travels import Provider
from tests.support.portals import ALLOW_LOOPBACK, Portal
from tests.support.programs import private_postgres, private_redis

TARGET_MS = 5
BATCH = 20
RESERVE = envelope(HOTEL.reserve(HOTEL.city("Pisa"), HOTEL.nights("2")))


class Timing(Travel):
    """Within each of the tester's calls, reserves rooms directly and through its proxy in turn."""

    def __init__(self, direct):
        super().__init__(hotel=direct)
        self.proxy, self.is_ready, self.pairs = "", Event(), Queue()

    def find_hotel(self):
        self.is_ready.wait(30)
        with closing(connect(self.hotel)) as direct, closing(connect(self.proxy)) as proxied:
            for _ in range(BATCH):
                self.pairs.put((timed(direct, self.hotel), timed(proxied, self.proxy)))
        return self.hotel


def connect(address):
    return HTTPConnection(urlsplit(address).netloc, timeout=30)


def timed(connection, address):
    """None unless the real hotel answered."""
    started = time.perf_counter()
    connection.request("POST", urlsplit(address).path, RESERVE, {"Content-Type": "text/xml"})
    answer = connection.getresponse().read()
    return (time.perf_counter() - started) * 1000 if b"180.00" in answer else None


def measure(portal, examples, calls):
    provider = Provider(portal, "provider")
    hotel = provider.list_hotel(examples)
    examples.deploy("travel", timing := Timing(examples.endpoint("hotel-test")))
    path = f"services/{provider.submit(TRAVEL, examples.endpoint('travel'))['id']}/dependencies/"
    timing.proxy = provider.call("POST", path, json={"dependency": hotel["id"]})["proxy"]
    timing.is_ready.set()
    return [timing.pairs.get(timeout=60) for _ in range(calls)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=2000)
    calls = parser.parse_args().calls
    with (
        tempfile.TemporaryDirectory() as folder,
        private_postgres() as (_, postgres),
        private_redis(folder) as redis,
        ExampleHost() as examples,
    ):
        variables = {"DATABASE_URL": f"{postgres}/postgres", "REDIS_URL": redis}
        variables |= {"AUDITION_SECRET_KEY": "benchmark" * 8, "AUDITION_INCOMING_LIMITS": "off"}
        portal = Portal(Path(folder), *ALLOW_LOOPBACK, **variables)
        with portal.started(), portal.worker_and_beat():
            pairs = measure(portal, examples, calls)
    if not all(map(all, pairs)):
        sys.exit("Some calls were not answered by the real hotel.")
    direct, proxied = (statistics.median(each) for each in zip(*pairs, strict=True))
    print(f"Median of {calls:,} calls: {direct:.2f} ms direct, {proxied:.2f} ms through the proxy.")
    print(f"The proxy adds {proxied - direct:.2f} ms. The target is under {TARGET_MS} ms.")
    return int(proxied - direct >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
