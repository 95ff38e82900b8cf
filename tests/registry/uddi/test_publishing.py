from datetime import timedelta

import pytest
from django.utils import timezone

from portal.accounts.models import Role
from registry.uddi import keys
from registry.uddi.models import AuthToken
from registry.uddi.wire.elements import every, texts
from tests.actors.members import colleague
from tests.actors.providers import body
from tests.registry.uddi.clients import (
    Fault,
    Uddi,
    as_text,
    bag,
    binding,
    business,
    envelope,
    name,
    ref,
    service,
    tag,
)

FIRM, SHOP, DOOR = (f"uddi:acme.example:{each}" for each in ("firm", "shop", "door"))
GENERATOR = "uddi:acme.example:keygenerator"


def generator(key=GENERATOR):
    return tag("tModel", name("Keys"), bag(ref("keyGenerator", keys.TYPES)), tModelKey=key)


@pytest.fixture
def firm(acme):
    shop = service("Shop", binding("urn:door", bindingKey=DOOR), serviceKey=SHOP)
    return acme.save("business", business("Firm", shop, businessKey=FIRM.upper()))


def test_a_save_replaces_the_whole_and_what_was_read_can_be_saved_again(acme, firm):
    assert firm == FIRM
    before = as_text(acme.get("business", FIRM))
    assert as_text(acme.call("save_business", before)[0]) == before
    acme.save("business", business(" New \n name ", service("Other"), businessKey=FIRM))
    assert texts(acme.get("business", FIRM), ".//name") == ["New name", "Other"]
    with pytest.raises(Fault, match="E_invalidKeyPassed"):
        acme.get("binding", DOOR)


def test_services_and_bindings_move_and_are_deleted_with_their_parent(acme, firm):
    moved = service("Shop", binding("urn:door", bindingKey=DOOR), serviceKey=SHOP)
    acme.save("business", business("Firm", businessKey=FIRM), business("Second", moved))
    [second] = acme.keys("business", name("Second"))
    assert acme.get("service", SHOP).get("businessKey") == second
    stall = acme.save("service", service("Stall", businessKey=FIRM))
    acme.save("binding", binding("urn:door", bindingKey=DOOR, serviceKey=stall))
    assert (acme.addresses(serviceKey=SHOP), acme.addresses(serviceKey=stall)) == ([], ["urn:door"])
    assert acme.delete("business", FIRM) is None
    assert acme.names("service", name("%"), how="approximateMatch") == ["Shop"]


def test_a_call_that_fails_changes_nothing(acme):
    with pytest.raises(Fault, match="E_invalidKeyPassed"):
        acme.save("business", business("Good"), business("Bad", businessKey="urn:bad"))
    assert acme.names("business", name("Good")) == []


def test_a_deleted_tmodel_is_hidden_until_it_is_saved_again(acme, visitor):
    acme.save("tModel", generator())
    acme.delete("tModel", GENERATOR)
    assert visitor.names("tModel", name("Keys")) == []
    assert visitor.get("tModel", GENERATOR).get("deleted") == "true"
    for selection, expected in (("hidden", ["Keys"]), ("all", ["Keys"]), ("visible", [])):
        answer = acme.call("get_registeredInfo", infoSelection=selection)
        assert texts(answer, ".//name") == expected
    with pytest.raises(Fault, match="E_keyUnavailable"):
        acme.save("business", business("Firm", businessKey=FIRM))
    acme.save("tModel", as_text(visitor.get("tModel", GENERATOR)))
    assert visitor.names("tModel", name("Keys")) == ["Keys"]


def test_keys_and_names_of_others_cannot_be_taken(acme, rival, firm):
    body().organisations.update(domain="guild.example")
    refused = [
        ("business", business("X", businessKey=FIRM), "E_userMismatch"),
        ("service", service("X", businessKey=FIRM), "E_userMismatch"),
        ("business", business("X", businessKey="uddi:acme.example:new"), "E_keyUnavailable"),
        ("business", business("X", businessKey=SHOP), "E_keyUnavailable"),
        ("tModel", generator(), "E_keyUnavailable"),
        ("tModel", generator("uddi:www.guild.example:keygenerator"), "E_keyUnavailable"),
        ("tModel", tag("tModel", name("X"), tModelKey="uddi:uddi.org:new"), "E_keyUnavailable"),
        ("tModel", tag("tModel", name("X"), tModelKey=keys.TYPES), "E_userMismatch"),
        (
            "business",
            business("X", businessKey=keys.key_of(acme.user.organisation.id)),
            "E_invalidKey",
        ),
        ("business", business("X", businessKey="uddi:r.example:keygenerator"), "E_invalidKey"),
        ("business", business("X", businessKey="uddi:r.example:keygenerator:x"), "E_invalidKey"),
        ("tModel", generator("uddi:r.example:plain"), "E_valueNotAllowed"),
        ("business", business("GUILD"), "E_valueNotAllowed"),
        ("tModel", tag("tModel", name("uddi-org:types")), "E_valueNotAllowed"),
        ("tModel", tag("tModel", name("X"), bag(ref("version", keys.ROLE))), "E_valueNotAllowed"),
        ("service", service("X"), "E_invalidKeyPassed"),
    ]
    for kind, entity, code in refused:
        with pytest.raises(Fault, match=code):
            rival.save(kind, entity)
    with pytest.raises(Fault, match="E_userMismatch"):
        rival.delete("business", FIRM)
    assert texts(rival.call("get_operationalInfo", tag("entityKey", FIRM)), "*/authorizedName") == [
        "Acme"
    ]


def test_a_relationship_is_public_once_both_sides_assert_it(acme, rival, visitor, firm):
    other = rival.save("business", business("Other"))
    kind = ref("peer-peer", "uddi:uddi.org:relationships", "Partner")
    assertion = tag("publisherAssertion", tag("fromKey", FIRM), tag("toKey", other), kind)

    def status(client):
        return [each.get("completionStatus") for each in client.call("get_assertionStatusReport")]

    def related(*arguments):
        found = every(visitor.find("relatedBusinesses", *arguments), "*/relatedBusinessInfo")
        return [(texts(e, "name")[0], e[-1].get("direction")) for e in found]

    acme.call("add_publisherAssertions", assertion)
    assert status(rival) == ["status:toKey_incomplete"]
    assert (
        len(acme.call("get_publisherAssertions")),
        len(rival.call("get_publisherAssertions")),
    ) == (1, 0)
    assert related(tag("businessKey", FIRM)) == []
    with pytest.raises(Fault, match="E_assertionNotFound"):
        rival.call("delete_publisherAssertions", assertion)
    with pytest.raises(Fault, match="E_userMismatch"):
        Uddi(body()).call("add_publisherAssertions", assertion)

    assert len(rival.call("set_publisherAssertions", assertion)) == 1
    assert status(acme) == ["status:complete"]
    assert related(tag("businessKey", FIRM), kind) == [("Other", "fromKey")]
    assert related(tag("toKey", other)) == [("Firm", "toKey")]
    assert related(tag("toKey", FIRM)) == related(tag("fromKey", FIRM), ref("identity")) == []
    embedded = tag("find_relatedBusinesses", tag("businessKey", FIRM))
    assert visitor.names("business", embedded) == ["Other"]

    acme.call("delete_publisherAssertions", assertion)
    assert status(acme) == ["status:fromKey_incomplete"]
    rival.call("set_publisherAssertions")
    assert status(acme) == []


def test_only_an_api_token_earns_an_auth_token_which_ends_with_it(owner, acme, visitor):
    owner.set_password("correct horse staple")
    owner.save()
    for user_id, cred in ((owner.email, "correct horse staple"), ("x@example.org", acme.cred)):
        with pytest.raises(Fault, match="E_unknownUser"):
            visitor.call("get_authToken", userID=user_id, cred=cred)
    with pytest.raises(Fault, match="E_authTokenRequired"):
        visitor.save("business", business("X"))
    acme.call("discard_authToken")
    with pytest.raises(Fault, match="E_authTokenRequired"):
        acme.find("business")
    aged = Uddi(owner)
    AuthToken.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    revoked = Uddi(owner)
    with pytest.raises(Fault, match="E_authTokenExpired"):
        aged.find("business")
    owner.tokens.delete()
    with pytest.raises(Fault, match="E_authTokenRequired"):
        revoked.find("business")


def test_a_viewer_or_a_token_without_the_scope_may_only_read(owner, firm):
    for reader in (Uddi(colleague(owner, Role.VIEWER)), Uddi(owner, scopes=[])):
        assert reader.names("service", name("Shop")) == ["Shop"]
        with pytest.raises(Fault, match="E_requestDenied"):
            reader.delete("business", FIRM)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "E_fatalError: .*not well-formed"),
        ("<find_service/>", "E_fatalError: Send the call in a SOAP 1.1 envelope"),
        ('<!DOCTYPE a [<!ENTITY e "x">]>' + envelope("&e;"), "E_fatalError: .*never expanded"),
        (envelope(""), "E_fatalError: The body must hold one call"),
        (envelope('<find_service xmlns="urn:uddi-org:api_v2"/>'), "E_unrecognizedVersion"),
        (envelope('<get_subscriptions xmlns="urn:uddi-org:sub_v3"/>'), "E_unsupported"),
        (envelope("<save_service/>"), "E_unsupported: .*Send it to /uddi/publication"),
        (envelope('<find_service maxRows="many"/>'), "E_fatalError: Line 1 .*maxRows"),
        (envelope(tag("find_service", name("x" * 256))), "E_fatalError: .*255"),
        (envelope(tag("find_service", bag(ref("a")), name("x"))), "E_fatalError: .*'name'"),
        pytest.param(" " * (3 << 20), "E_messageTooLarge", id="large"),
    ],
)
def test_a_bad_request_gets_a_disposition_report(visitor, text, expected):
    with pytest.raises(Fault, match=expected):
        visitor.post("inquiry", text)
