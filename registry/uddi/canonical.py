"""The tModels that every UDDI node has, and those with which this one describes its own."""

from collections.abc import Iterator

from django.db import transaction

from registry.uddi import keys
from registry.uddi.inquiry import qualifiers
from registry.uddi.models import Entry, Kind, Term
from registry.uddi.storage import fill
from registry.uddi.terms import terms_of
from registry.uddi.wire.elements import Element, U, reference

ORG = "uddi:uddi.org"
# By their value in the category system `uddi-org:types`: each one's key, name and description.
TMODELS = {
    "categorization": [
        (keys.TYPES, "uddi-org:types", "What kind of thing a tModel is"),
        (keys.KEYWORDS, "uddi-org:general_keywords", "Free keywords, matched with their keyName"),
        (f"{ORG}:categorization:nodes", "uddi-org:nodes", "Marks the business of a node"),
        (f"{ORG}:categorization:owningbusiness", "uddi-org:owningBusiness_v3", "A tModel's owner"),
        (f"{ORG}:categorization:validatedby", "uddi-org:validatedBy", "Who checks a value set"),
        (f"{ORG}:categorization:derivedfrom", "uddi-org:derivedFrom", "What a tModel builds on"),
        (
            f"{ORG}:categorization:entitykeyvalues",
            "uddi-org:entityKeyValues",
            "A value set whose values are keys",
        ),
        (keys.WSDL_TYPES, "uddi-org:wsdl:types", "A WSDL's portType, binding or service"),
        (keys.PORT_TYPE, "uddi-org:wsdl:portTypeReference", "The portType of a WSDL binding"),
        (keys.PROTOCOL, "uddi-org:wsdl:categorization:protocol", "A WSDL binding's protocol"),
        (keys.TRANSPORT, "uddi-org:wsdl:categorization:transport", "A WSDL binding's transport"),
        (keys.NAMESPACE, "uddi-org:xml:namespace", "An XML namespace"),
        (keys.LOCAL_NAME, "uddi-org:xml:localName", "The local part of an XML name"),
        (keys.CATEGORY, "audition:category", "A category in the directory"),
        (keys.SIDE_EFFECTS, "audition:sideEffects", "'allowed' declares a binding safe to test"),
        (keys.CERTIFIER, "audition:certifier", "The certifier who is to review a binding, by name"),
        (keys.ROLE, "audition:role", "What a tModel that the portal made stands for"),
        (keys.PART_OF, "audition:partOf", "The key of the specification that a tModel belongs to"),
    ],
    "identifier": [
        (f"{ORG}:identifier:isreplacedby", "uddi-org:isReplacedBy", "The key of a successor"),
    ],
    "relationship": [
        (f"{ORG}:relationships", "uddi-org:relationships", "parent-child, peer-peer or identity"),
    ],
    "transport": [
        (keys.HTTP, "uddi-org:http", "Reached over HTTP"),
        (f"{ORG}:transport:smtp", "uddi-org:smtp", "Reached by e-mail"),
        (f"{ORG}:transport:ftp", "uddi-org:ftp", "Reached over FTP"),
        (f"{ORG}:transport:fax", "uddi-org:fax", "Reached by fax"),
        (f"{ORG}:transport:telephone", "uddi-org:telephone", "Reached by telephone"),
    ],
    "protocol": [
        (keys.SOAP, "uddi-org:protocol:soap", "SOAP 1.1"),
        (keys.SOAP_12, "audition:soap12", "SOAP 1.2"),
        (f"{ORG}:protocol:http", "uddi-org:protocol:http", "HTTP with no envelope"),
        (
            f"{ORG}:protocol:serverauthenticatedssl3",
            "uddi-org:serverAuthenticatedSSL3",
            "The server shows a certificate",
        ),
        (
            f"{ORG}:protocol:mutualauthenticatedssl3",
            "uddi-org:mutualAuthenticatedSSL3",
            "Both sides show a certificate",
        ),
    ],
    "specification": [
        (f"{ORG}:v3_inquiry", "uddi-org:inquiry_v3", "The inquiry API"),
        (f"{ORG}:v3_publication", "uddi-org:publication_v3", "The publication API"),
        (f"{ORG}:v3_security", "uddi-org:security_v3", "The security API"),
        (f"{ORG}:wsdl:address", "uddi-org:wsdl:address", "The address is in a WSDL document"),
    ],
    "keyGenerator": [
        (f"{ORG}{keys.GENERATOR}", "uddi-org:keyGenerator", "The standard's own keys"),
        (f"{keys.NODE}{keys.GENERATOR}", "audition:keyGenerator", "This portal's own keys"),
    ],
    "findQualifier": [
        (qualifiers.tmodel_key(name), f"uddi-org:{name}", f"The find qualifier {name}")
        for name in qualifiers.NAMES
    ],
}


@transaction.atomic
def install() -> None:
    present = set(Entry.objects.filter(owner=None).values_list("key", flat=True))
    entries = Entry.objects.bulk_create(
        fill(Entry(key=key, kind=Kind.TMODEL, is_public=True, is_made=True), element)
        for key, element in _elements()
        if key not in present
    )
    Term.objects.bulk_create(term for each in entries for term in terms_of(each, each.element()))


def _elements() -> Iterator[tuple[str, Element]]:
    for kind, rows in TMODELS.items():
        for key, name, description in rows:
            bag = U.categoryBag(reference(keys.TYPES, kind, f"uddi-org:types:{kind}"))
            yield key, U.tModel(U.name(name), U.description(description), bag)
