import socket
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.utils import timezone

from portal.network.policy import LOOPBACK
from registry.services.claims import retire
from registry.services.listing import listed, set_status
from registry.services.models import Service, Status
from registry.services.submission import prove_and_audition
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from registry.standards.publishing import withdraw
from registry.uddi import keys
from registry.uddi.keys import key_of
from registry.uddi.tmodels import hang
from registry.uddi.wire.elements import every, text, texts
from tests.actors.providers import body, changed, drafted, published, reading, submitted
from tests.registry.services.test_control import public  # noqa: F401
from tests.registry.uddi.clients import (
    SIGNATURE,
    Fault,
    as_text,
    bag,
    binding,
    business,
    conducted,
    name,
    ref,
    service,
    tag,
    tmodel_bag,
)
from tests.samples.library import library

pytestmark = pytest.mark.usefixtures("short_auditions")

FIRM, RATES, DOOR = (f"uddi:acme.example:{each}" for each in ("firm", "rates", "door"))
HERE, THERE = "http://127.0.0.1:9/here", "http://127.0.0.1:9/there"
SAFE = bag(ref("allowed", keys.SIDE_EFFECTS))


def publish(client, *bindings, title="Rates"):
    offered = service(title, *bindings, serviceKey=RATES)
    client.save("business", business("Firm", offered, businessKey=FIRM))


@pytest.fixture
def key(version):
    return key_of(version.id)


@pytest.fixture
def passed(acme, key):
    """Listed without the run that the first test conducts."""
    publish(acme, binding(HERE, key, bindingKey=DOOR))
    set_status(found := Service.objects.get(), Status.LISTED)
    return found


def reasons(client, user):
    client.force_login(user)
    return " ".join(
        e["pending_because"] for e in client.get("/api/v1/uddi-entries/").json()["results"]
    )


def test_a_saved_service_is_listed_once_it_passes_and_a_faulty_one_is_not(
    acme, visitor, key, examples, client
):
    good, bad = examples.endpoint("postage"), examples.endpoint("postage-overcharges")
    publish(acme, binding(good, key), binding(bad, key))
    assert visitor.names("service", name("Rates")) == []
    client.force_login(acme.user)
    assert "Rates" in client.get("/services/").text

    statuses = {each.endpoint: conducted(each).status for each in Service.objects.all()}
    assert statuses == {good: "listed", bad: "denied"}
    assert visitor.addresses(tmodel_bag(key)) == [good]
    assert texts(visitor.get("business", FIRM), ".//accessPoint") == [good]
    assert acme.addresses(serviceKey=RATES) == [good, bad]
    assert "Rates" in client.get("/directory/").text
    assert "did not pass" in client.get("/uddi/").text


def test_what_is_pending_is_as_good_as_absent_to_others(acme, rival, key):
    acme.save("business", business("Firm", businessKey=FIRM))
    entry = binding(HERE, key, more=bag(ref("red")), bindingKey=DOOR)
    probes = [
        lambda: rival.get("business", FIRM),
        lambda: rival.get("service", RATES),
        lambda: rival.get("binding", DOOR),
        lambda: rival.call("get_operationalInfo", tag("entityKey", RATES)),
        lambda: rival.call("get_operationalInfo", tag("entityKey", FIRM)),
        lambda: rival.find("business", name("Firm")),
        lambda: rival.find("business", tmodel_bag(key)),
        lambda: rival.find("business", bag(ref("red")), how="combineCategoryBags"),
        lambda: rival.find("service", businessKey=FIRM),
        lambda: rival.find("service", name("%"), how="approximateMatch"),
        lambda: rival.find("binding", serviceKey=RATES),
        lambda: rival.find("binding", tmodel_bag(key)),
        lambda: rival.delete("service", RATES),
        lambda: rival.save("business", business("X", service("X", serviceKey=RATES))),
        lambda: rival.save(
            "business", business("X", service("X", serviceKey=RATES, businessKey=FIRM))
        ),
    ]

    def outcome(probe):
        try:
            return as_text(probe())
        except Fault as fault:
            return str(fault)

    before = list(map(outcome, probes))
    acme.save(
        "service", service("Rates", entry, more=bag(ref("red")), serviceKey=RATES, businessKey=FIRM)
    )
    assert Service.objects.get().runs.count() == 1
    assert list(map(outcome, probes)) == before


def test_saving_a_listed_service_as_it_is_keeps_it_listed(acme, visitor, passed, key):
    acme.save("business", as_text(acme.get("business", FIRM)))
    acme.save("binding", binding(HERE, more=bag(ref("red")), bindingKey=DOOR))
    assert visitor.addresses(tmodel_bag(key)) == [HERE]
    assert passed.runs.count() == 1


@pytest.mark.parametrize("change", ["address", "address alone", "name", "move", "form"])
def test_a_change_to_what_was_auditioned_makes_it_pending(acme, visitor, passed, key, change):
    if change.startswith("address"):
        acme.save("binding", binding(THERE, *[key] * (change == "address"), bindingKey=DOOR))
    elif change == "name":
        publish(acme, binding(HERE, key, bindingKey=DOOR), title="Bank")
    elif change == "move":
        moved = service("Bank", binding(HERE, key, bindingKey=DOOR), businessKey=FIRM)
        acme.save("service", moved)
    else:
        changed(passed, endpoint=THERE)
    assert not listed().exists()
    assert visitor.addresses(tmodel_bag(key)) == []
    assert visitor.names("service", businessKey=FIRM) == []
    assert acme.addresses(tmodel_bag(key)) == [Service.objects.get().endpoint]
    assert passed.runs.count() == (1 if change == "form" else 2)


def test_no_other_binding_rides_on_one_that_passed(acme, visitor, passed, key, client):
    redirector = tag("bindingTemplate", tag("hostingRedirector", bindingKey=DOOR), serviceKey=RATES)
    more = [
        binding(THERE, key, serviceKey=RATES),
        binding(THERE, serviceKey=RATES),
        binding(THERE, key, use="wsdlDeployment", serviceKey=RATES),
    ]
    acme.save("binding", redirector, *more)
    assert len(every(acme.get("service", RATES), "*/bindingTemplate")) == 5
    assert [
        e.get("bindingKey") for e in every(visitor.get("service", RATES), "*/bindingTemplate")
    ] == [DOOR]
    told = reasons(client, acme.user)
    assert "names no registered specification" in told
    assert "points elsewhere" in told
    with pytest.raises(Fault, match="E_valueNotAllowed"):
        acme.save("binding", binding(THERE, key, use="wsdlDeployment", bindingKey=DOOR))
    assert visitor.addresses(serviceKey=RATES) == [HERE]


def test_a_service_cannot_add_a_bodys_tmodel_to_a_pass_of_its_own(owner, acme, visitor, key):
    set_status(own := submitted(owner, HERE), Status.LISTED)
    [door] = every(acme.get("service", key_of(own.id)), "*/bindingTemplate")
    both = binding(HERE, key_of(own.specification_id), key, bindingKey=door.get("bindingKey"))
    with pytest.raises(Fault, match="more than one specification"):
        acme.save("binding", both)
    acme.save("binding", binding(HERE, key, bindingKey=door.get("bindingKey")))
    assert visitor.addresses(tmodel_bag(key)) == []
    assert Service.objects.get().version is not None


def test_a_draft_cannot_be_named_ahead_of_its_publication(acme, version):
    draft = drafted(version.standard.body.members.get(), number="2.0")
    with pytest.raises(Fault, match="E_invalidKeyPassed"):
        publish(acme, binding(HERE, key_of(draft.id)))


def test_a_projection_shows_only_what_is_listed(acme, rival, visitor, passed, key):
    projection = service("Forged", binding(THERE, key), serviceKey=RATES, businessKey=FIRM)
    mall = rival.save("business", business("Mall", projection))
    assert texts(visitor.get("business", mall), ".//accessPoint") == [HERE]
    assert visitor.names("business", tmodel_bag(key)) == ["Firm", "Mall"]
    assert visitor.names("service", businessKey=mall) == ["Rates"]
    assert visitor.names("service", businessKey=mall, how="suppressProjectedServices") == []
    set_status(passed, Status.SUSPENDED)
    assert texts(rival.get("business", mall), ".//name") == ["Mall"]


def test_a_private_address_is_refused_as_on_the_form(acme, key, settings):
    settings.ALLOWED_NETWORKS = ()
    with pytest.raises(Fault, match=r"E_invalidValue: .*private address"):
        publish(acme, binding(HERE, key))
    assert not Service.objects.exists()


def test_no_run_starts_until_control_is_proved(acme, key, public, examples):  # noqa: F811
    for _ in range(2):
        publish(acme, binding(examples.endpoint("postage"), key, bindingKey=DOOR))
    waiting = Service.objects.get()
    assert not waiting.runs.exists()
    waiting.provider.proofs.update(proved_at=timezone.now())
    prove_and_audition(waiting, acme.user)
    assert waiting.runs.get().purpose == "certification"


def test_a_binding_names_its_profile_and_a_wrong_one_is_explained(acme, client):
    key = key_of(
        published(
            body("Librarians"),
            read_upload(Upload(list(library().items())), LOOPBACK),
            name="Lending",
        ).id
    )

    def profiled(profile):
        details = tag("instanceDetails", tag("instanceParms", profile))
        return binding(HERE, tag("tModelInstanceInfo", details, tModelKey=key), bindingKey=DOOR)

    publish(acme, profiled("Lent"))
    assert "no profile 'Lent'" in reasons(client, acme.user)
    publish(acme, profiled("Lending"))
    assert Service.objects.get().profile == "Lending"
    changed(Service.objects.get(), profile="")
    assert "Lending" not in texts(acme.get("binding", DOOR), ".//instanceParms")


def test_side_effects_are_declared_for_one_access_point(acme, key):
    publish(acme, binding(HERE, key, more=SAFE, bindingKey=DOOR))
    assert Service.objects.get().side_effects
    publish(acme, binding(HERE, key, bindingKey=DOOR))
    assert not Service.objects.get().side_effects
    changed(Service.objects.get(), side_effects=True)
    publish(acme, binding(HERE, key, bindingKey=DOOR))
    assert Service.objects.get().side_effects
    publish(acme, binding(THERE, key, bindingKey=DOOR))
    assert not Service.objects.get().side_effects


def test_a_signed_binding_is_kept_as_it_was_signed(acme, key):
    publish(acme, binding(HERE, key, more=SIGNATURE, bindingKey=DOOR))
    kept = acme.get("binding", DOOR)
    assert (len(every(kept, "*/tModelInstanceInfo")), kept[-1].tag[-9:]) == (1, "Signature")
    assert Service.objects.count() == 1


def test_deleting_retires_and_retiring_deletes(owner, acme, passed):
    acme.delete("business", FIRM)
    assert Service.objects.get().status == Status.RETIRED
    retire(submitted(owner, HERE), owner)
    assert acme.names("service", name("%"), how="approximateMatch") == []


def test_a_withdrawn_version_takes_its_services_and_its_tmodel_out_of_sight(
    visitor, version, passed, key
):
    assert visitor.keys("tModel", name("Postage rates 1.0")) == [key]
    withdraw(version.standard.body.members.get(), version, "Replaced.")
    assert visitor.keys("tModel", name("Postage rates 1.0")) == []
    assert visitor.addresses(tmodel_bag(key)) == []


def test_a_service_from_the_form_is_mapped_as_the_technical_note_says(owner, acme, visitor, client):
    own = submitted(owner, f"{HERE}?key=secret", reading("files"), name="Drive")
    whole = key_of(own.specification_id)
    parts = bag(ref(whole, keys.PART_OF))
    assert visitor.keys("business", name("Acme")) == visitor.keys("tModel", parts) == []
    set_status(own, Status.LISTED)

    [port_type] = visitor.keys("tModel", bag(ref("portType", keys.WSDL_TYPES)))
    spoken = ref(port_type, keys.PORT_TYPE), ref(keys.SOAP, keys.PROTOCOL)
    [soap] = visitor.keys("tModel", bag(*spoken, ref("wsdlSpec", keys.TYPES)))
    [protocol] = visitor.keys("tModel", bag(ref("protocol", keys.ROLE)))
    fingerprint = tmodel_bag(whole, port_type, soap, protocol)
    assert visitor.addresses(fingerprint) == [HERE]
    assert acme.addresses(fingerprint) == [own.endpoint]
    assert visitor.names("business", fingerprint) == ["Acme"]
    assert visitor.names("service", bag(ref("service", keys.WSDL_TYPES))) == ["Drive"]

    path = urlsplit(text(visitor.get("tModel", port_type), "overviewDoc/overviewURL")).path
    assert client.get(path).status_code == 404
    assert client.get(path, headers={"Authorization": f"Bearer {acme.cred}"}).status_code == 200
    changed(own, public_files=True)
    assert b"portType" in client.get(path).getvalue()

    facet = hang(own.specification, "facet", "speed", "Speed", "/facets/speed")
    assert facet.key in visitor.keys("tModel", parts)
    set_status(own, Status.SUSPENDED)
    assert visitor.keys("business", name("Acme")) == visitor.keys("tModel", parts) == []


def test_renaming_one_of_two_bindings_on_the_form_does_not_rename_the_other(
    acme, visitor, passed, key
):
    acme.save("binding", binding(THERE, key, serviceKey=RATES))
    set_status(changed(Service.objects.get(endpoint=THERE), name="Bank"), Status.LISTED)
    assert visitor.names("service", businessKey=FIRM) == ["Bank", "Rates"]
    assert visitor.addresses(serviceKey=RATES) == [HERE]


def test_no_name_is_looked_up_while_the_database_is_locked(acme, version, monkeypatch):
    depths, outside, look_up = [], len(connection.atomic_blocks), socket.getaddrinfo

    def watched(*arguments, **options):
        depths.append(len(connection.atomic_blocks))
        return look_up(*arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", watched)
    for address in (HERE, HERE, THERE):
        publish(acme, binding(address, key_of(version.id), bindingKey=DOOR))
    assert depths == [outside] * 3
