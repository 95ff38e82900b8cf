"""A body's programme with its certifier, and applications to it."""

from functools import cache

from certification.reviews.deciding import approve, waive
from certification.reviews.dossier import Dossier
from certification.runs.conduct import conduct
from portal.accounts.models import User
from portal.network.policy import LOOPBACK
from registry.services.claims import request_certification
from registry.specifications.reading import Upload
from registry.specifications.uploads import read_upload
from tests.actors.providers import body, files, provider, published

# POST-6 has no test, so a review has something to waive even after a pass.
# The profile Zones takes few calls.
MANIFEST = b"""\
name: Postage rates
version: "1.0"
safe: [zones, quote, arrival]
requirements:
  - {id: POST-1, text: Three zones are served.}
  - {id: POST-2, text: Each kilogram begun is charged.}
  - {id: POST-3, text: A fragile parcel costs more.}
  - {id: POST-4, text: More than 30 kg is refused.}
  - {id: POST-5, text: Nothing arrives on a Sunday.}
  - {id: POST-6, text: Prices are in euros.}
  - {id: POST-7, level: should, text: Answers are polite.}
profiles:
  - {name: Zones, requirements: [POST-1, POST-6, POST-7]}
"""
SPOT_CHECKS = b"""\
suite: Spot checks
cases:
  - case: a light parcel goes home cheaply
    steps:
      - call: quote
        inputs: {zone: home, parcel: [{grams: 10, fragile: false}]}
        expect: [result.total = 2.50]
"""


def postage():
    return list((dict(files()) | {"audition.yaml": MANIFEST}).items())


@cache
def postage_reading():
    return read_upload(Upload(postage()), LOOPBACK)


def certifier(name="Lab"):
    user = provider(name)
    user.organisations.update(is_certifier=True, domain=f"{name.lower()}.example")
    return User.objects.get(id=user.id)


def programme(*certifiers, needs_review=True, publisher=None, specification=None):
    version = published(publisher or body(), specification or postage_reading())
    version.standard.certifiers.set(each.organisation for each in certifiers)
    version.standard.needs_review = needs_review
    version.standard.save()
    return version


def settled(review):
    """Conducts its runs one after another, as a worker would."""
    while attempt := review.attempts.filter(run__verdict="").first():
        conduct(attempt.run_id)
    review.refresh_from_db()
    return review


def applied(service, to=None):
    request_certification(service, service.provider.members.first(), to and to.organisation)
    return settled(service.reviews.first())


def waived(review, user, reason="Checked by hand."):
    waive(review, user, [each.id for each in Dossier(review).blocking], reason)
    review.refresh_from_db()
    return review


def approved(review, user):
    return approve(review, user, waived(review, user).revision)
