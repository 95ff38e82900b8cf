"""Fills the registry with services: twenty to a business, one in ten of them pending."""

import random
from dataclasses import dataclass, field
from itertools import count
from uuid import uuid4

from django.db import connection, transaction
from django.utils import timezone

from portal.accounts.models import Organisation
from registry.services.models import Service, Status
from registry.uddi import keys
from registry.uddi.fingerprints import fingerprint
from registry.uddi.models import Category, Entry, Fingerprint, Kind, Term
from registry.uddi.storage import categories_of, fill, prints_of
from registry.uddi.terms import terms_of
from registry.uddi.wire.elements import U, reference
from tests.actors.providers import body, published

PER_BUSINESS = 20
BATCH = 2000
WORDS = ("Parcel", "Hotel", "Weather", "Billing", "Catalogue", "Customs", "Tracking", "Library")
CATEGORIES = [f"Trade {number}" for number in range(200)]
# A few categories and specifications are very common, as in any directory.
WEIGHTS = [1 / rank for rank in range(1, 201)]


@dataclass
class Population:
    versions: list
    user: object
    listed: list = field(default_factory=list)  # of the keys and names of each service


def populate(size):
    user = body()
    versions = [published(user, name=f"Standard {number}") for number in range(20)]
    population, chance = Population(versions, user), random.Random(1)
    ids = count(Entry.objects.latest("id").id + 1)
    for start in range(0, size, BATCH):
        rows = {model: [] for model in (Organisation, Service, Entry, Term, Category, Fingerprint)}
        for number in range(start, min(start + BATCH, size)):
            if number % PER_BUSINESS == 0:
                business = _business(rows, next(ids), number // PER_BUSINESS)
            _service(rows, ids, business, number, population, chance)
        with transaction.atomic():
            for model, instances in rows.items():
                _copy(model, instances)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
    connection.close()
    return population


def _business(rows, entry_id, number):
    owner = Organisation(name=f"Firm {number}", created_at=timezone.now())
    rows[Organisation].append(owner)
    entry = Entry(id=entry_id, kind=Kind.BUSINESS, owner=owner, is_public=True)
    return _add(rows, entry, U.businessEntity(U.name(owner.name)))


def _service(rows, ids, business, number, population, chance):
    [version] = chance.choices(population.versions, WEIGHTS[: len(population.versions)])
    is_public = number % 10 != 9
    service = Service(
        provider=business.owner,
        name=f"{chance.choice(WORDS)} {chance.randrange(10**6):06}",
        endpoint=f"https://firm.example/{number}",
        specification=version.specification,
        version=version,
        status=Status.LISTED if is_public else Status.PENDING,
        created_at=timezone.now(),
    )
    rows[Service].append(service)
    shared = {"owner": business.owner, "is_public": is_public}
    categories = chance.choices(CATEGORIES, WEIGHTS, k=2)
    topics = (reference(keys.CATEGORY, each) for each in categories)
    offer = U.businessService(
        U.name(service.name), U.categoryBag(*topics), businessKey=business.key
    )
    entry = _add(rows, Entry(id=next(ids), kind=Kind.SERVICE, parent=business, **shared), offer)
    infos = (U.tModelInstanceInfo(tModelKey=key) for key in fingerprint(service))
    template = U.bindingTemplate(
        U.accessPoint(service.endpoint), U.tModelInstanceDetails(*infos), serviceKey=entry.key
    )
    binding = Entry(id=next(ids), kind=Kind.BINDING, parent=entry, service=service, **shared)
    _add(rows, binding, template)
    if is_public:
        names = {"name": service.name, "firm": business.name, "version": keys.key_of(version.id)}
        found = {"business": business.key, "service": entry.key, "binding": binding.key}
        population.listed.append(names | found | {"category": categories[0]})


def _add(rows, entry, element):
    entry.key, entry.created_at = keys.key_of(uuid4()), timezone.now()
    rows[Entry].append(fill(entry, element))
    rows[Term] += terms_of(entry, element)
    rows[Fingerprint] += prints_of(entry, element)
    rows[Category] += categories_of(entry, element)
    return entry


def _copy(model, instances):
    fields = [
        e for e in model._meta.concrete_fields if not (e.primary_key and instances[0].pk is None)
    ]
    columns = ", ".join(f'"{each.column}"' for each in fields)
    statement = f"COPY {model._meta.db_table} ({columns}) FROM STDIN"
    with connection.cursor() as cursor, cursor.copy(statement) as copy:
        for instance in instances:
            copy.write_row([getattr(instance, each.attname) for each in fields])
