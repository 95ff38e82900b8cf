"""The kinds of inquiry that are timed, each with an element that its answer must hold."""

from benchmarks.inquiry.population import WORDS
from portal.accounts.tokens import issue_token
from registry.uddi import keys
from registry.uddi.callers import get_auth_token
from registry.uddi.wire.elements import U, text
from tests.registry.uddi.clients import bag, envelope, name, ref, tag, tmodel_bag

PAGE = 50


def questions(population):
    token = get_auth_token(U.get_authToken(cred=issue_token(population.user, "Benchmark")))
    auth = tag("authInfo", text(token, "authInfo"))
    loose = ("approximateMatch", "caseInsensitiveMatch")
    wild = tag("findQualifiers", *(tag("findQualifier", each) for each in loose))

    def find(kind, arguments, expected=""):
        def ask(chance):
            given = arguments(chance.choice(population.listed), chance)
            return envelope(tag(f"find_{kind}", given, maxRows=PAGE))

        return ask, expected or f"{kind}Info"

    def get(kind):
        def ask(chance):
            key = tag(f"{kind}Key", chance.choice(population.listed)[kind])
            return envelope(tag(f"get_{kind}Detail", key))

        return ask, "accessPoint"

    def category(service):
        return bag(ref(service["category"], keys.CATEGORY))

    return {
        "find_service by name": find("service", lambda s, _: name(s["name"])),
        "find_service by name, signed in": find("service", lambda s, _: auth + name(s["name"])),
        "find_service by a name's start": find(
            "service", lambda _, chance: wild + name(f"{chance.choice(WORDS).upper()}%")
        ),
        "find_service by a name's end": find(
            "service", lambda s, _: wild + name(f"%{s['name'][-5:]}")
        ),
        "find_service, all": find("service", lambda *_: wild + name("%")),
        "find_service by category": find("service", lambda s, _: category(s)),
        "find_service by version": find("service", lambda s, _: tmodel_bag(s["version"])),
        "find_service by category and version": find(
            "service", lambda s, _: category(s) + tmodel_bag(s["version"])
        ),
        "find_binding by version": find(
            "binding", lambda s, _: tmodel_bag(s["version"]), "accessPoint"
        ),
        "find_business by name": find("business", lambda s, _: name(s["firm"])),
        "find_business by version": find("business", lambda s, _: tmodel_bag(s["version"])),
        "find_tModel by a name's start": find("tModel", lambda *_: wild + name("standard%")),
        **{f"get_{kind}Detail": get(kind) for kind in ("binding", "service", "business")},
    }
