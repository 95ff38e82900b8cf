import pytest

from registry.uddi.inquiry import paging
from registry.uddi.wire.elements import every, texts
from tests.registry.uddi.clients import (
    KEYWORDS,
    SIGNATURE,
    SIZES,
    Fault,
    bag,
    binding,
    business,
    name,
    ref,
    service,
    tag,
    tmodel_bag,
)

WILD = "approximateMatch"
ALL = name("%")
ONE, TWO = "uddi:example.org:one", "uddi:example.org:two"


def test_names_match_and_sort_as_the_qualifiers_say(acme, visitor):
    titles = ["café", "Cafe", "Zoo", "100% [a]", "100x [a]", "Émile"]
    acme.save("business", *map(business, titles))

    def found(pattern, how=""):
        return visitor.names("business", name(pattern), how=how)

    assert found("Cafe") == ["Cafe"]
    assert found("Caf%") == found("cafe") == found("caf_", "exactMatch") == []
    assert found("caf_", WILD) == found("cafe\u0301") == ["café"]
    assert found("CAFE", "caseInsensitiveMatch") == ["Cafe"]
    assert found("cafe", "diacriticInsensitiveMatch") == ["café"]
    assert found("CAFE", "diacriticInsensitiveMatch CASEINSENSITIVEMATCH") == ["Cafe", "café"]
    assert found("é%", f"{WILD} uddi:uddi.org:findqualifier:caseinsensitivematch") == ["Émile"]
    assert found(r"100\% [a]", WILD) == ["100% [a]"]
    assert found("%", WILD) == sorted(titles)
    assert found("%", f"{WILD} sortByNameDesc") == sorted(titles, reverse=True)
    assert found("%", f"{WILD} caseInsensitiveSort") == sorted(titles, key=str.casefold)
    assert found("%", f"{WILD} sortByDateDesc") == titles[::-1]
    assert found("%", f"{WILD} sortByDateDesc sortByNameAsc") == sorted(titles)
    assert visitor.names("business", name("Zoo"), name("Cafe")) == ["Cafe", "Zoo"]
    assert visitor.names("business") == []


def test_a_language_matches_from_the_left(acme):
    acme.save("business", tag("businessEntity", name("Shop", "en"), name("Magasin", "fr-CA")))
    assert acme.names("business", name("Magasin", "FR")) == ["Shop"]
    assert acme.names("business", name("Magasin", "en")) == []


def test_the_start_of_any_name_matches(acme):
    second = tag("businessEntity", name("Shop"), name("Magasin"))
    acme.save("business", second, *map(business, ("Mag", "magpie", "Mah", "Ma")))
    assert acme.names("business", name("Mag%"), how=WILD) == ["Mag", "Shop"]
    found = acme.names("business", name("MAG%"), how=f"{WILD} caseInsensitiveMatch")
    assert found == ["Mag", "Shop", "magpie"]


def test_bags_combine_their_references_as_the_qualifiers_say(acme):
    red, blue, big = ref("red"), ref("blue"), ref("big", SIZES)
    held = {"A": (red, big), "B": (blue, big), "C": (red,)}
    for title, references in held.items():
        acme.save(
            "business", business(title, more=tag("identifierBag", *references) + bag(*references))
        )
    assert acme.names("business", bag(red, big)) == ["A"]
    assert acme.names("business", bag(red, big), how="orAllKeys") == ["A", "B", "C"]
    assert acme.names("business", bag(red, blue, big), how="orLikeKeys") == ["A", "B"]
    assert acme.names("business", bag(ref("r%", label="ignored")), how=WILD) == ["A", "C"]
    assert acme.names("business", bag(ref("red", SIZES))) == []
    assert acme.names("business", tag("identifierBag", red, big)) == ["A", "B", "C"]
    assert acme.names("business", tag("identifierBag", red, big), how="andAllKeys") == ["A"]


def test_keywords_need_their_name_and_a_group_must_hold_all_that_is_asked(acme):
    def group(*references):
        return tag("keyedReferenceGroup", *references, tModelKey=ONE)

    red, big = ref("red"), ref("big", SIZES)
    acme.save(
        "business",
        business("Together", more=bag(ref("x", KEYWORDS, "axis"), group(red, big))),
        business("Apart", more=bag(group(red), group(big))),
    )
    assert acme.names("business", bag(ref("x", KEYWORDS, "axis"))) == ["Together"]
    assert acme.names("business", bag(ref("x", KEYWORDS))) == []
    assert acme.names("business", bag(group(big, red))) == ["Together"]
    assert acme.names("business", bag(group())) == ["Apart", "Together"]
    assert acme.names("business", bag(red)) == []


def test_the_bags_of_services_and_bindings_count_when_asked(acme):
    red, blue, big = bag(ref("red")), bag(ref("blue")), bag(ref("big", SIZES))
    services = service("Red", more=red), service("Deep", binding("http://a.example/", more=blue))
    acme.save("business", business("Firm", *services, more=big))
    everything = bag(ref("red"), ref("blue"), ref("big", SIZES))

    def shown(wanted, how):
        return texts(acme.find("business", wanted, how=how), ".//serviceInfo/name")

    assert shown(red, "") == shown(big, "serviceSubset") == shown(red, "bindingSubset") == []
    assert shown(everything, "combineCategoryBags") == ["Red", "Deep"]
    assert shown(red, "serviceSubset") == ["Red"]
    assert shown(blue, "bindingSubset") == ["Deep"]
    assert acme.names("service", blue) == []
    assert acme.names("service", blue, how="combineCategoryBags") == ["Deep"]
    assert acme.addresses(blue) == ["http://a.example/"]


def test_one_binding_must_hold_the_whole_fingerprint(acme):
    acme.save("tModel", tag("tModel", name("One"), tModelKey=ONE))
    both = service("Both", binding("urn:both", ONE, TWO))
    split = service("Split", binding("urn:1", ONE), binding("urn:2", TWO))
    acme.save("business", business("Firm", split, both))
    assert acme.names("service", tmodel_bag(ONE, TWO.upper())) == ["Both"]
    assert acme.names("service", tmodel_bag(ONE, TWO), how="orAllKeys") == ["Both", "Split"]
    assert texts(acme.find("business", tmodel_bag(ONE, TWO)), ".//serviceInfo/name") == ["Both"]
    assert acme.addresses(tag("find_tModel", name("One"))) == ["urn:1", "urn:both"]
    assert acme.addresses(tmodel_bag(TWO), tag("find_tModel", name("One"))) == ["urn:both"]
    assert acme.names("service", name("Both"), tag("find_tModel", name("None"))) == []


def test_a_business_is_found_by_its_discovery_url_or_its_signature(acme):
    def urls(**use):
        return tag("discoveryURLs", tag("discoveryURL", "http://a.example/", **use))

    acme.save("business", tag("businessEntity", urls(useType="home"), name("Plain")))
    acme.save("business", business("Signed", service("Inside"), more=SIGNATURE))
    assert (
        acme.names("business", urls()) == acme.names("business", urls(useType="home")) == ["Plain"]
    )
    assert acme.names("business", urls(useType="other")) == []
    assert acme.names("business", ALL, how=f"{WILD} signaturePresent") == ["Signed"]
    assert acme.names("service", ALL, how=f"{WILD} signaturePresent") == ["Inside"]


def test_a_list_is_paged_and_a_long_one_is_not_counted_to_its_end(acme, monkeypatch):
    acme.save("business", *map(business, "ABCDE"))

    def page(**place):
        answer = acme.find("business", ALL, how=WILD, **place)
        counts = texts(answer, "listDescription/*") or answer.get("truncated")
        return "".join(texts(answer, ".//name")), counts

    assert page(maxRows=2, listHead=2) == ("BC", ["2", "5", "2"])
    assert page(listHead=0) == ("ABCDE", ["5", "5", "1"])
    assert page(listHead=9) == ("", ["0", "5", "9"])
    monkeypatch.setattr(paging, "COUNTED_AHEAD", 1)
    assert page(maxRows=2) == ("AB", "true")
    assert page(maxRows=2, listHead=3) == ("CD", ["2", "5", "3"])


@pytest.mark.parametrize(
    ("arguments", "how", "code"),
    [
        (ALL, "exactMatch approximateMatch", "E_invalidCombination"),
        (ALL, "andAllKeys orLikeKeys", "E_invalidCombination"),
        (ALL, "soundex", "E_unsupported"),
        (ALL, "UTS-10", "E_unsupported"),
        (ALL * 51, "", "E_tooManyOptions"),
        (
            tag("find_tModel", tag("findQualifiers", tag("findQualifier", WILD)), ALL),
            "",
            "E_result",
        ),
    ],
)
def test_a_question_that_cannot_be_answered_gets_its_code(visitor, arguments, how, code):
    with pytest.raises(Fault, match=code):
        visitor.find("service", arguments, how=how)


def test_a_longer_answer_takes_no_more_queries(acme, django_assert_max_num_queries):
    inner = [service(f"S{n}", binding("urn:a"), binding("urn:b")) for n in range(4)]
    acme.save("business", business("A", *inner), business("B", *inner))
    with django_assert_max_num_queries(6):
        keys = acme.keys("business", ALL, how=WILD)
    with django_assert_max_num_queries(6):
        answer = acme.call("get_businessDetail", *(tag("businessKey", key) for key in keys))
    assert len(every(answer, ".//bindingTemplate")) == 16
