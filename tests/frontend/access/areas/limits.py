from django.utils import timezone

from certification.limits.models import HostLimit, Plan
from tests.actors.providers import provider, submitted
from tests.frontend.access.cast import OPERATOR, PROVIDER, SIGNED_IN

SEES, POSTS, CHANGES = ({method: OPERATOR} for method in ("get", "post", "patch"))
EXPECTED = {
    "/usage/": {"get": SIGNED_IN},
    "/services/{service}/limits/": {"get": PROVIDER, "post": PROVIDER},
    "/services/{service}/limits/{tester}/": {"get": PROVIDER, "post": PROVIDER},
    "/operator/limits/": SEES | POSTS,
    "/operator/limits/plans/new/": SEES | POSTS,
    "/operator/limits/plans/{plan}/": SEES | POSTS,
    "/operator/limits/plans/{plan}/remove/": POSTS,
    "/operator/limits/hosts/new/": SEES | POSTS,
    "/operator/limits/hosts/{host}/": SEES | POSTS,
    "/operator/limits/hosts/{host}/remove/": POSTS,
    "/operator/limits/organisations/": SEES,
    "/operator/limits/organisations/{organisation}/": POSTS,
    "/api/v1/usage/": {"get": SIGNED_IN},
    "/api/v1/usage/limits/": {"get": SIGNED_IN},
    "/api/v1/limits/": {"get": SIGNED_IN},
    "/api/v1/limits/{service}/": {"get": PROVIDER, "patch": PROVIDER},
    "/api/v1/limits/{service}/testers/": {"get": PROVIDER},
    "/api/v1/limits/{service}/subscribers/": {"get": PROVIDER},
    "/api/v1/limits/{service}/subscribers/{tester}/": {"patch": PROVIDER},
    "/api/v1/limits/{service}/usage/": {"get": PROVIDER},
    "/api/v1/operator/limits/defaults/": SEES | CHANGES,
    "/api/v1/operator/plans/": SEES | POSTS,
    "/api/v1/operator/plans/{plan}/": SEES | CHANGES | {"delete": OPERATOR},
    "/api/v1/operator/hosts/": SEES | POSTS,
    "/api/v1/operator/hosts/{host}/": SEES | CHANGES | {"delete": OPERATOR},
    "/api/v1/operator/enrolments/": SEES,
    "/api/v1/operator/enrolments/{organisation}/": SEES | CHANGES,
}


def scene(cast):
    service = submitted(cast.provider, cast.examples.endpoint("postage"))
    tester = provider("Tester").organisation
    service.usage.create(day=timezone.now().date(), organisation=tester, calls=1)
    return {
        "service": service.id,
        "tester": tester.id,
        "plan": Plan.objects.create(name="Gold").id,
        "host": HostLimit.objects.create(host="127.0.0.1:1").id,
        "organisation": cast.provider.organisation.id,
    }
