"""Auditions a travel service whose hotel is behind a proxy, all on loopback."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from certification.engine.bindings.serving import Incoming
from certification.engine.mock.host import Host
from certification.engine.options import Options
from certification.engine.proxy.dependency import Dependency
from certification.engine.proxy.forwarding import Forwarder
from certification.engine.proxy.proxy import Proxy
from certification.engine.proxy.watch import Declared, Watch
from portal.demo.examples.catalogue import HOTEL, TRAVEL
from portal.demo.examples.travel import Travel
from portal.demo.seeding import files_of
from portal.network.pacing.pacer import own_pacer
from portal.network.policy import LOOPBACK
from registry.descriptions.files.bundle import Bundle
from tests.support.auditions import report_of


@contextmanager
def proxy_for(files, endpoint="", **terms):
    watch = Watch([Declared("hotel")])
    with ThreadPoolExecutor(4) as pool:
        host = Host(lambda *call: pool.submit(proxy.respond, Incoming(*call)))
        theirs = Options(endpoint=endpoint, policy=LOOPBACK)
        forward = Forwarder(theirs, host.address, own_pacer(None)) if endpoint else None
        dependency = Dependency(
            name="hotel", bundle=Bundle(files), address=host.address, forward=forward, **terms
        )
        proxy = Proxy(dependency, watch)
        with host:
            yield host.address, watch


def travelled(
    examples, service=Travel, more=None, strategies=("disciplined",), calls=None, **terms
):
    """`terms` are the dependency's. With malicious calls, the run also injects faults."""
    with proxy_for(files_of(HOTEL), **terms) as (address, watch):
        examples.deploy("travel", service(hotel=address))
        files = dict(files_of(TRAVEL)) | (more or {})
        return report_of(
            files,
            examples.endpoint("travel"),
            watch=watch,
            strategies=strategies,
            timeout=2,
            max_calls=calls,
        )


def statuses(report, kind):
    return {each.name: each.status for each in report.coverage if each.kind == kind}
