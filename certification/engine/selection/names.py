"""How alike two names are, word by word."""

import re
from functools import lru_cache

from certification.engine.identifiers.names import PREPOSITIONS, words

# These say how a thing is asked for, not which: getOrder and getCustomer are not alike.
LIGHT = PREPOSITIONS | {"get", "set", "do", "the", "a", "an", "and", "is", "on", "at", "v", "api"}
SUFFIX = re.compile(r"(?<=...)(ation|ate|ing|ion|ed|e)$")
SIMILAR = 0.4  # the least share of their words that similar names have in common
SHORTEST_ABBREVIATION = 3
VOWELS = frozenset("aeiou")
SYNONYMS = """
    add sum plus total addition
    subtract minus difference deduct subtraction
    multiply product times multiplication
    divide quotient ratio division
    get fetch read retrieve load show obtain view describe lookup
    find search query lookup list browse filter
    create add new make insert register post place submit
    delete remove drop erase destroy discard purge
    update modify change edit set put patch amend alter
    cancel abort revoke void annul
    book reserve reservation hold
    confirm accept approve commit acknowledge
    check validate verify test
    calculate compute estimate evaluate
    convert transform translate exchange
    start begin open launch
    stop end close finish terminate
    login signin logon authenticate
    logout signout logoff
    send transmit dispatch deliver publish
    buy purchase order
    pay settle charge
    price cost rate quote fare fee
    customer client user member account
    item article product good
    amount quantity count number
    id identifier key reference code
    city town place location
    date day
    weather forecast
    status state
    info information detail
    error fault failure exception
    invalid bad illegal wrong
"""


def _stem(word: str) -> str:
    return SUFFIX.sub("", word)


GROUPS = [frozenset(map(_stem, words(line))) for line in SYNONYMS.strip().splitlines()]


@lru_cache(maxsize=1 << 15)
def stems(name: str) -> frozenset[str]:
    return frozenset(map(_stem, words(name))) or frozenset({name.casefold()})


@lru_cache(maxsize=1 << 15)
def content(name: str) -> frozenset[str]:
    """The words that tell what the name is about."""
    return frozenset(_stem(each) for each in words(name) if each not in LIGHT) or stems(name)


@lru_cache(maxsize=1 << 15)
def synonyms(stem: str) -> frozenset[str]:
    return frozenset().union(*(group for group in GROUPS if stem in group))


@lru_cache(maxsize=1 << 15)
def bare(name: str) -> str:
    """The same for `orderId`, `OrderID` and `order_id`."""
    return re.sub(r"[\W_]", "", name.casefold()) or name


def shared_words(one: str, other: str) -> list[str]:
    return [each for each in words(one) if _stem(each) in content(one) & content(other)]


def are_similar(one: str, other: str) -> bool:
    """Synonyms have no say here."""
    ours, theirs = content(one), content(other)
    shared = len(ours & theirs)
    return 2 * shared >= SIMILAR * (len(ours) + len(theirs)) or bare(one) == bare(other)


@lru_cache(maxsize=1 << 16)
def likeness(one: str, other: str) -> float:
    """From 0 to 1, with synonyms and abbreviations. It only ever orders matches."""
    if bare(one) == bare(other):
        return 1
    ours, theirs = stems(one), stems(other)
    # A word that the other name lacks weighs more than one that it adds.
    return 0.65 * _found(ours, theirs) + 0.3 * _found(theirs, ours)


def _found(wanted: frozenset[str], among: frozenset[str]) -> float:
    return sum(_best(word, among) for word in wanted) / len(wanted)


@lru_cache(maxsize=1 << 16)
def _best(word: str, among: frozenset[str]) -> float:
    if word in among:
        return 1
    if synonyms(word) & among:
        return 0.8
    initialled = (each for each in among if each[:1] == word[:1])
    return 0.7 * any(_abbreviates(*sorted((word, each), key=len)) for each in initialled)


def _abbreviates(short: str, long: str) -> bool:
    """As `calc` does `calculate`, or `msg` `message`. Both have the same initial."""
    if len(short) < SHORTEST_ABBREVIATION:
        return False
    letters = iter(long)
    is_skeleton = VOWELS.isdisjoint(short[1:]) and all(each in letters for each in short)
    return is_skeleton or long.startswith(short)
