"""zeep, driven by the standard's own WSDLs, with the standard's samples."""

import re

import pytest
import requests
import zeep
from django.test import Client
from lxml import etree

from registry.uddi.keys import key_of
from registry.uddi.node import APIS
from registry.uddi.wire.elements import every, name_of, texts
from tests.registry.uddi.clients import (
    Fault,
    as_text,
    business,
    conducted,
    content_of,
    envelope,
    tag,
)
from tests.support.left_out import NO_OFFICIAL_FILES, OFFICIAL_FILES

pytestmark = pytest.mark.skipif(not OFFICIAL_FILES.exists(), reason=NO_OFFICIAL_FILES)

KINDS = {"businessEntity": "business", "businessService": "service", "bindingTemplate": "binding"}


class IntoDjango(zeep.Transport):
    def post(self, address, message, headers):
        answer = Client().post(address, message, headers["Content-Type"])
        content_of(answer.content)
        response = requests.Response()
        response.status_code, response._content = answer.status_code, answer.content
        return response


def samples():
    for path in sorted(OFFICIAL_FILES.glob("samples/**/*.xml")):
        root = etree.parse(path, etree.XMLParser(remove_comments=True)).getroot()
        for each in root.iter("{*}accessPoint", "{*}discoveryURL"):
            each.text = re.sub(r"(https?):/+[^/]+", r"\1://127.0.0.1:9", each.text)
        yield path, root


def outline(element):
    """What it says, less the keys that the registry adds."""
    added = {"businessService": "businessKey", "bindingTemplate": "serviceKey"}
    attributes = dict(element.attrib)
    attributes.pop(added.get(name_of(element)), None)
    return element.tag, attributes, (element.text or "").split(), list(map(outline, element))


@pytest.fixture(scope="module")
def apis():
    wsdl = str(OFFICIAL_FILES / "uddi_api_v3_binding.wsdl")
    settings = zeep.Settings(forbid_entities=False)
    client = zeep.Client(wsdl, transport=IntoDjango(), settings=settings)
    name = "{{urn:uddi-org:api_v3_binding}}UDDI_{}_SoapBinding".format
    return [client.create_service(name(api.title()), f"/uddi/{api}") for api in APIS]


def test_zeep_publishes_finds_reads_and_deletes(apis, acme, version, examples):
    inquiry, publication, security = apis
    auth = security.get_authToken(userID=acme.user.email, cred=acme.cred)
    [found] = inquiry.find_tModel(name=str(version)).tModelInfos.tModelInfo
    assert found.tModelKey == key_of(version.id)
    [firm] = publication.save_business(auth, [{"name": ["Firm"]}]).businessEntity
    details = {"tModelInstanceInfo": [{"tModelKey": found.tModelKey}]}
    door = {"accessPoint": examples.endpoint("postage"), "tModelInstanceDetails": details}
    offer = {"businessKey": firm.businessKey, "bindingTemplates": {"bindingTemplate": [door]}}
    [saved] = publication.save_service(auth, [offer | {"name": ["Rates"]}]).businessService
    assert inquiry.find_service(name=["Rates"]).serviceInfos is None

    conducted()
    assert inquiry.find_service(name=["Rates"]).listDescription.actualCount == 1
    [read] = inquiry.get_serviceDetail(serviceKey=[saved.serviceKey]).businessService
    assert read.bindingTemplates.bindingTemplate[0].accessPoint._value_1 == door["accessPoint"]
    publication.delete_service(auth, [saved.serviceKey])
    security.discard_authToken(auth)
    with pytest.raises(zeep.exceptions.Fault, match="E_invalidKeyPassed"):
        inquiry.get_serviceDetail(serviceKey=[saved.serviceKey])


def test_zeep_reads_the_answer_to_every_other_call(apis, acme, version):
    inquiry, publication, _ = apis
    auth = acme.auth
    pair = publication.save_business(auth, [{"name": ["A"]}, {"name": ["B"]}]).businessEntity
    a, b = (each.businessKey for each in pair)
    kind = {"tModelKey": "uddi:uddi.org:relationships", "keyValue": "peer-peer"}
    assertions = [{"fromKey": a, "toKey": b, "keyedReference": kind}]
    publication.add_publisherAssertions(auth, assertions)
    assert len(publication.set_publisherAssertions(auth, assertions)) == 1
    assert len(publication.get_publisherAssertions(auth)) == 1
    [item] = publication.get_assertionStatusReport(auth)
    assert item.completionStatus == "status:complete"
    related = inquiry.find_relatedBusinesses(fromKey=a).relatedBusinessInfos
    assert related.relatedBusinessInfo[0].businessKey == b
    publication.delete_publisherAssertions(auth, assertions)

    [tmodel] = publication.save_tModel(auth, [{"name": "Mine"}]).tModel
    wanted = [tmodel.tModelKey, key_of(version.id), "uddi:uddi.org:transport:http"]
    assert [e.tModelKey for e in inquiry.get_tModelDetail(tModelKey=wanted).tModel] == wanted
    publication.delete_tModel(auth, [tmodel.tModelKey])
    assert publication.get_registeredInfo(auth, infoSelection="visible").tModelInfos is None

    [offer] = publication.save_service(auth, [{"businessKey": a}]).businessService
    door = {"serviceKey": offer.serviceKey, "accessPoint": "urn:door"}
    key = publication.save_binding(auth, [door]).bindingTemplate[0].bindingKey
    assert len(inquiry.find_binding(auth, serviceKey=offer.serviceKey).bindingTemplate) == 1
    assert inquiry.get_bindingDetail(auth, [key]).bindingTemplate[0].bindingKey == key
    assert inquiry.get_operationalInfo(auth, [key]).operationalInfo[0].authorizedName == "Acme"
    publication.save_business(auth, inquiry.get_businessDetail(auth, [a]).businessEntity)
    publication.delete_binding(auth, [key])
    publication.delete_business(auth, [a])
    assert inquiry.find_business(name=["A", "B"]).listDescription.actualCount == 1


def test_the_valid_samples_are_read_back_whole_and_found_and_the_others_refused(acme, visitor):
    for key in ("uddi:uddi.joepublisher.com:businessone", "uddi:www.samco.com:samco"):
        acme.save("business", business("Home", businessKey=key))
    saved, refused = [], []
    for tag_name in ("tModel", *KINDS):
        kind = KINDS.get(tag_name, tag_name)
        for path, root in samples():
            if name_of(root) == tag_name:
                try:
                    saved.append(acme.save(kind, as_text(root)))
                except Fault as fault:
                    refused.append(str(fault).partition(":")[0])
                else:
                    assert outline(acme.get(kind, saved[-1])) == outline(root), path
    assert (len(saved), refused) == (11, ["E_fatalError"] * 3)

    def answers(client):
        for _, root in samples():
            if name_of(root).startswith("find_"):
                root.insert(0, etree.fromstring(envelope(tag("authInfo", client.auth)))[0][0])
                answer = client.post("inquiry", envelope(as_text(root)))
                assert texts(answer, "listDescription/listHead") == ["1"]
                yield len(every(answer, "bindingTemplate") or (answer[1:2] and answer[1]))

    assert list(answers(acme)) == [4, 1, 1, 1, 6]
    assert list(answers(visitor)) == [4, 0, 0, 1, 6]
