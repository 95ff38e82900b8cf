from certification.jobs.models import Job
from tests.actors.providers import submitted
from tests.frontend.access.cast import OPERATOR

SEES, POSTS = {"get": OPERATOR}, {"post": OPERATOR}
EXPECTED = {
    "/operator/work/": SEES,
    "/operator/work/sweep/": POSTS,
    "/operator/work/runs/{run}/restart/": POSTS,
    "/operator/work/runs/{run}/cancel/": POSTS,
    "/operator/work/jobs/{job}/cancel/": POSTS,
    "/api/v1/operator/work/overview/": SEES,
    "/api/v1/operator/work/sweep/": POSTS,
    "/api/v1/operator/runs/": SEES,
    "/api/v1/operator/runs/{run}/": SEES,
    "/api/v1/operator/runs/{run}/restart/": POSTS,
    "/api/v1/operator/runs/{run}/cancel/": POSTS,
    "/api/v1/operator/jobs/": SEES,
    "/api/v1/operator/jobs/{job}/": SEES,
    "/api/v1/operator/jobs/{job}/cancel/": POSTS,
}


def scene(cast):
    service = submitted(cast.provider, cast.examples.endpoint("postage"))
    job = Job.objects.create(kind="mocks.Trial", organisation=cast.provider.organisation)
    return {"run": service.runs.get().id, "job": job.id}
