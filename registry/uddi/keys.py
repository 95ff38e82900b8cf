"""The keys that the portal knows, and the grammar of all keys."""

import re
from uuid import UUID

TYPES = "uddi:uddi.org:categorization:types"
KEYWORDS = "uddi:uddi.org:categorization:general_keywords"
WSDL_TYPES = "uddi:uddi.org:wsdl:types"
PORT_TYPE = "uddi:uddi.org:wsdl:porttypereference"
PROTOCOL = "uddi:uddi.org:wsdl:categorization:protocol"
TRANSPORT = "uddi:uddi.org:wsdl:categorization:transport"
NAMESPACE = "uddi:uddi.org:xml:namespace"
LOCAL_NAME = "uddi:uddi.org:xml:localname"
SOAP = "uddi:uddi.org:protocol:soap"
HTTP = "uddi:uddi.org:transport:http"

NODE = "uddi:audition"
CATEGORY = f"{NODE}:category"
SIDE_EFFECTS = f"{NODE}:sideeffects"
CERTIFIER = f"{NODE}:certifier"
ROLE = f"{NODE}:role"
PART_OF = f"{NODE}:partof"
SOAP_12 = f"{NODE}:soap12"

GENERATOR = ":keygenerator"
_LABEL = "[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?"
_PIECE = r"(?:[a-z0-9;/?@&=+$,_.!~*'()-]|%[0-9a-f]{2})+"
WELL_FORMED = re.compile(rf"uddi:{_LABEL}(?:\.{_LABEL})*(?::(?!keygenerator:){_PIECE})*")
ASSIGNED = re.compile(r"uddi:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}(?::|$)")


def key_of(row_id: UUID) -> str:
    return f"uddi:{row_id}"


def is_assigned(key: str) -> bool:
    """Whether it is of the form that only the portal gives out."""
    return bool(ASSIGNED.match(key))
