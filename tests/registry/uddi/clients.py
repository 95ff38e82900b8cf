"""A UDDI client that speaks plain XML, and the entities that tests save with it."""

from functools import cache
from xml.sax.saxutils import escape, quoteattr

from django.test import Client
from lxml import etree

from certification.runs.conduct import conduct
from portal.accounts.tokens import issue_token
from registry.services.models import Service
from registry.uddi.node import APIS
from registry.uddi.wire.elements import UDDI, every, texts
from registry.uddi.wire.envelopes import SOAP
from tests.support.left_out import OFFICIAL_FILES

KEYWORDS = "uddi:uddi.org:categorization:general_keywords"
COLOURS, SIZES = "uddi:example.org:colours", "uddi:example.org:sizes"
SIGNATURE = """<Signature xmlns="http://www.w3.org/2000/09/xmldsig#"><SignedInfo>
<CanonicalizationMethod Algorithm="urn:c"/><SignatureMethod Algorithm="urn:s"/><Reference>
<DigestMethod Algorithm="urn:d"/><DigestValue>AA==</DigestValue></Reference></SignedInfo>
<SignatureValue>AA==</SignatureValue></Signature>"""


class Fault(Exception):
    """Its text starts with the error's code."""


@cache
def official_schema():
    """Where the standard's files are at hand, every answer in every test is held against them."""
    path = OFFICIAL_FILES / "uddi_v3.xsd"
    return etree.XMLSchema(etree.parse(path)) if path.exists() else None


def content_of(envelope):
    answer = etree.fromstring(envelope).find(f"{{{SOAP}}}Body/*")
    if answer is not None and answer.tag == f"{{{SOAP}}}Fault":
        answer = answer.find("detail/*")
    if answer is not None and official_schema():
        official_schema().assertValid(answer)
    return answer


def envelope(call):
    return f'<s:Envelope xmlns:s="{SOAP}"><s:Body xmlns="{UDDI}">{call}</s:Body></s:Envelope>'


def tag(name, *content, **attributes):
    given = "".join(f" {key}={quoteattr(str(value))}" for key, value in attributes.items())
    return f"<{name}{given}>{''.join(content)}</{name}>"


class Uddi:
    def __init__(self, user=None, **token):
        self.user, self.auth, self._client = user, "", Client()
        if user:
            self.cred = issue_token(user, "UDDI", **token)
            self.auth = self.call("get_authToken", userID=user.email, cred=self.cred)[0].text

    def post(self, api, text):
        response = self._client.post(f"/uddi/{api}", text, "text/xml")
        answer = content_of(response.content)
        if response.status_code != 200:
            [info] = every(answer, "result/errInfo")
            raise Fault(f"{info.get('errCode')}: {info.text}")
        return answer

    def call(self, name, *content, **attributes):
        api = next(each for each in APIS if name in APIS[each])
        auth = tag("authInfo", self.auth) if self.auth and name != "get_authToken" else ""
        return self.post(api, envelope(tag(name, auth, *content, **attributes)))

    def save(self, kind, *entities):
        """The key of the first."""
        return self.call(f"save_{kind}", *entities)[0].get(f"{kind}Key")

    def get(self, kind, key):
        return self.call(f"get_{kind}Detail", tag(f"{kind}Key", key))[0]

    def delete(self, kind, *keys):
        return self.call(f"delete_{kind}", *(tag(f"{kind}Key", key) for key in keys))

    def find(self, kind, *content, how="", **attributes):
        qualifiers = [tag("findQualifier", each) for each in how.split()]
        head = tag("findQualifiers", *qualifiers) if how else ""
        return self.call(f"find_{kind}", head, *content, **attributes)

    def names(self, kind, *content, **options):
        answer = self.find(kind, *content, **options)
        return [texts(each, "name")[0] for each in every(answer, f"*/{kind}Info")]

    def addresses(self, *content, **options):
        return texts(self.find("binding", *content, **options), "bindingTemplate/accessPoint")

    def keys(self, kind, *content, **options):
        found = every(self.find(kind, *content, **options), f"*/{kind}Info")
        return [each.get(f"{kind}Key") for each in found]


def name(text, lang=None):
    return tag("name", escape(text), **({"xml:lang": lang} if lang else {}))


def ref(value, system=COLOURS, label=""):
    return tag("keyedReference", tModelKey=system, keyName=label, keyValue=value)


def bag(*references):
    return tag("categoryBag", *references)


def tmodel_bag(*keys):
    return tag("tModelBag", *(tag("tModelKey", key) for key in keys))


def binding(address, *tmodels, more="", use="endPoint", **keys):
    infos = [e if "<" in e else tag("tModelInstanceInfo", tModelKey=e) for e in tmodels]
    details = tag("tModelInstanceDetails", *infos) if infos else ""
    point = tag("accessPoint", escape(address), useType=use)
    return tag("bindingTemplate", point, details, more, **keys)


def service(title, *bindings, more="", **keys):
    held = tag("bindingTemplates", *bindings) if bindings else ""
    return tag("businessService", name(title), held, more, **keys)


def business(title, *services, more="", **keys):
    held = tag("businessServices", *services) if services else ""
    return tag("businessEntity", name(title), held, more, **keys)


def as_text(element):
    return etree.tostring(element, encoding="unicode")


def conducted(service=None):
    """Conducts the run that is waiting, and starts none."""
    service = service or Service.objects.latest("created_at")
    conduct(service.runs.latest("number").id)
    service.refresh_from_db()
    return service
