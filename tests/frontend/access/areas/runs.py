from tests.actors.providers import submitted
from tests.frontend.access.cast import PROVIDER, SIGNED_IN

READ, ACT = {"get": PROVIDER}, {"post": PROVIDER}
EXPECTED = {
    "/runs/{run}/": READ,
    "/runs/{run}/coverage/": READ,
    "/runs/{run}/cancel/": ACT,
    "/runs/{run}/values/": READ | ACT,
    "/runs/{run}/findings/1.suite": READ,
    "/runs/{run}/findings/1/replay/": ACT,
    "/ws/runs/{run}/": {"socket": PROVIDER},
    "/api/v1/runs/": {"get": SIGNED_IN},
    "/api/v1/runs/{run}/": READ,
    "/api/v1/runs/{run}/cancel/": ACT,
    "/api/v1/runs/{run}/coverage/": READ,
    "/api/v1/runs/{run}/findings/": READ,
    "/api/v1/runs/{run}/findings/1/replays/": ACT,
}


def scene(cast):
    run = submitted(cast.provider, cast.examples.endpoint("postage")).runs.get()
    run.findings.create(number=1, steps=[], suite="suite: One", curl="curl")
    return {"run": run.id}
