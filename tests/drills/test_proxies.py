"""Travel services find their hotel through UDDI, with the web server and the worker apart."""

from threading import Event

import pytest
import requests
from lxml import etree

from portal.demo.examples.catalogue import COMPOSED
from portal.demo.examples.host import ExampleHost
from portal.demo.examples.soap import SoapService, envelope
from portal.demo.examples.travel import UDDI
from tests.samples.travels import Provider
from tests.support.portals import ALLOW_LOOPBACK, Portal

SLUGS = ("travel", "travel-confirms-first")


class Starting(SoapService):
    """Holds the first call until the deployment has its credential."""

    def __init__(self):
        self.is_ready, self.service = Event(), None

    def respond(self, message, cookies):
        self.is_ready.wait(30)
        return self.service.respond(message, cookies)


def key_of(portal, port_type):
    call = envelope(UDDI.find_tModel(UDDI.name(port_type)))
    answer = requests.post(f"{portal.url}/uddi/inquiry", call, timeout=30)
    return etree.fromstring(answer.content).find(".//{*}tModelInfo").get("tModelKey")


@pytest.mark.timeout(240)
def test_two_auditions_at_once_each_get_their_own_verdict(tmp_path, postgres_url, redis_url):
    variables = {"DATABASE_URL": postgres_url, "REDIS_URL": redis_url, "AUDITION_RUN_SECONDS": "30"}
    portal = Portal(tmp_path, *ALLOW_LOOPBACK, **variables)
    with ExampleHost() as examples, portal.started(), portal.worker_and_beat():
        hotel, agent = Provider(portal, "hotelier").list_hotel(examples), Provider(portal, "agent")
        key, calls_before = key_of(portal, "Hotel"), examples.calls("hotel-test")
        services, deployed = {}, {}
        for slug in SLUGS:
            examples.deploy(slug, starting := Starting())
            services[slug] = agent.submit(COMPOSED[slug], examples.endpoint(slug))
            made = agent.call("POST", f"services/{services[slug]['id']}/audition-credential/")
            starting.service = deployed[slug] = COMPOSED[slug].service(
                f"{portal.url}/uddi/inquiry", made["credential"], key
            )
            starting.is_ready.set()
        good, bad = (agent.outcome(services[slug]) for slug in SLUGS)

        assert (good["verdict"], bad["verdict"]) == ("passed", "failed"), good["summary"]
        assert good["started_at"] < bad["finished_at"]
        assert bad["started_at"] < good["finished_at"]
        assert "confirm" in bad["summary"]
        assert not any("mock" in each or "not checked" in each for each in good["notes"])
        assert examples.calls("hotel-test") > calls_before
        assert examples.calls("hotel") == 0
        listed = {each["name"] for each in portal.results("services/")}
        assert listed == {"Quayside Hotel", "Compass Travel"}
        assert [each["on_service"] for each in portal.results("dependencies/")] == [hotel["id"]]
        assert deployed["travel"].find_hotel() == examples.endpoint("hotel")

        proxy = deployed["travel-confirms-first"].find_hotel()
        assert requests.post(proxy, timeout=30).status_code == 503
        guess = proxy[:-1] + ("1" if proxy.endswith("0") else "0")
        assert requests.post(guess, timeout=30).status_code == 404
    assert "Traceback" not in portal.log.read_text()
