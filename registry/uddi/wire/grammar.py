"""What a request may hold. Content is written as in a DTD, and attributes follow with `@`."""

ASKING = "authInfo? findQualifiers?"
PAGED = "@maxRows? @listHead?"

STRUCTURES = {
    "businessEntity": "discoveryURLs? name+ description* contacts? businessServices? "
    "identifierBag? categoryBag? Signature* @businessKey?",
    "businessServices": "businessService+",
    "businessService": "name* description* bindingTemplates? categoryBag? Signature* "
    "@serviceKey? @businessKey?",
    "bindingTemplates": "bindingTemplate+",
    "bindingTemplate": "description* (accessPoint | hostingRedirector) tModelInstanceDetails? "
    "categoryBag? Signature* @bindingKey? @serviceKey?",
    "tModel": "name description* overviewDoc* identifierBag? categoryBag? Signature* "
    "@tModelKey? @deleted?",
    "publisherAssertion": "fromKey toKey keyedReference Signature*",
    "discoveryURLs": "discoveryURL+",
    "contacts": "contact+",
    "contact": "description* personName+ phone* email* address* @useType?",
    "address": "addressLine+ @lang? @useType? @sortCode? @tModelKey?",
    "hostingRedirector": "@bindingKey",
    "tModelInstanceDetails": "tModelInstanceInfo+",
    "tModelInstanceInfo": "description* instanceDetails? @tModelKey",
    "instanceDetails": "description* ((overviewDoc+ instanceParms?) | instanceParms)",
    "overviewDoc": "(description+ overviewURL?) | overviewURL",
    "identifierBag": "keyedReference+",
    "categoryBag": "(keyedReference+ keyedReferenceGroup*) | keyedReferenceGroup+",
    "keyedReferenceGroup": "keyedReference* @tModelKey",
    "keyedReference": "@tModelKey @keyName? @keyValue",
    "tModelBag": "tModelKey+",
    "findQualifiers": "findQualifier+",
}
CALLS = {
    "find_binding": f"{ASKING} tModelBag? find_tModel? categoryBag? @serviceKey? {PAGED}",
    "find_business": f"{ASKING} name* identifierBag? categoryBag? tModelBag? find_tModel? "
    f"discoveryURLs? find_relatedBusinesses? {PAGED}",
    "find_relatedBusinesses": f"{ASKING} (businessKey | fromKey | toKey) keyedReference? {PAGED}",
    "find_service": f"{ASKING} name* categoryBag? tModelBag? find_tModel? @businessKey? {PAGED}",
    "find_tModel": f"{ASKING} name? identifierBag? categoryBag? {PAGED}",
    "get_bindingDetail": "authInfo? bindingKey+",
    "get_businessDetail": "authInfo? businessKey+",
    "get_serviceDetail": "authInfo? serviceKey+",
    "get_tModelDetail": "authInfo? tModelKey+",
    "get_operationalInfo": "authInfo? entityKey+",
    "save_binding": "authInfo? bindingTemplate+",
    "save_business": "authInfo? businessEntity+",
    "save_service": "authInfo? businessService+",
    "save_tModel": "authInfo? tModel+",
    "delete_binding": "authInfo? bindingKey+",
    "delete_business": "authInfo? businessKey+",
    "delete_service": "authInfo? serviceKey+",
    "delete_tModel": "authInfo? tModelKey+",
    "add_publisherAssertions": "authInfo? publisherAssertion+",
    "set_publisherAssertions": "authInfo? publisherAssertion*",
    "delete_publisherAssertions": "authInfo? publisherAssertion+",
    "get_publisherAssertions": "authInfo?",
    "get_assertionStatusReport": "authInfo? completionStatus?",
    "get_registeredInfo": "authInfo? @infoSelection",
    "get_authToken": "@userID @cred",
    "discard_authToken": "authInfo",
}
KEYS = ("bindingKey", "businessKey", "serviceKey", "tModelKey", "entityKey", "fromKey", "toKey")
# The elements that hold text, with their attributes.
LEAVES = {
    **dict.fromkeys(("name", "description", "personName"), "@lang?"),
    **dict.fromkeys(("accessPoint", "discoveryURL", "overviewURL", "phone", "email"), "@useType?"),
    **dict.fromkeys(("authInfo", "completionStatus", "findQualifier", "instanceParms", *KEYS), ""),
    "addressLine": "@keyName? @keyValue?",
}
# For the text of an element or an attribute: its type, and its least and greatest length.
LENGTHS = {
    **dict.fromkeys(KEYS, ("anyURI", 0, 255)),
    **dict.fromkeys(("discoveryURL", "overviewURL"), ("anyURI", 1, 4096)),
    **dict.fromkeys(("name", "description", "personName", "email"), ("token", 1, 255)),
    **dict.fromkeys(("keyName", "keyValue", "useType"), ("token", 0, 255)),
    "findQualifier": ("token", 1, 255),
    "accessPoint": ("token", 1, 4096),
    "addressLine": ("token", 1, 80),
    "phone": ("token", 1, 50),
    "sortCode": ("token", 0, 10),
    "instanceParms": ("string", 1, 8192),
}
PLAIN = {
    **dict.fromkeys(("authInfo", "userID", "cred"), "string"),
    **dict.fromkeys(("maxRows", "listHead"), "int"),
    "deleted": "boolean",
}
CHOICES = {
    "infoSelection": ("all", "hidden", "visible"),
    "completionStatus": tuple(
        f"status:{each}"
        for each in ("complete", "fromKey_incomplete", "toKey_incomplete", "both_incomplete")
    ),
}
