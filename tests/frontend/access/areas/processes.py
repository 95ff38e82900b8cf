from certification.processes import testing
from tests.actors.composers import conducted, uploaded
from tests.frontend.access.cast import PROVIDER, SIGNED_IN

READ, WRITE, ALL = {"get": PROVIDER}, {"post": PROVIDER}, {"get": SIGNED_IN}
CHANGE = READ | {"put": PROVIDER, "delete": PROVIDER}
PAGE, API = "/processes/versions/{version}/", "/api/v1/process-versions/{version}/"
READ_PAGES = "files.zip versions/ paths/ isolated.bpel cases/ cases.yaml partners/ jobs/"
BUTTONS = "analyse inject cases/import cases/generate cases/run cases/delete partners/1/prove"
EXPECTED = {
    "/processes/": ALL,
    "/processes/new/": ALL | {"post": SIGNED_IN},
    "/processes/{process}/": READ,
    "/processes/{process}/new/": READ | WRITE,
    "/processes/{process}/delete/": WRITE,
    PAGE: READ,
    **{PAGE + each: READ for each in READ_PAGES.split()},
    **{f"{PAGE}{each}/": WRITE for each in BUTTONS.split()},
    **{f"{PAGE}{each}/": READ | WRITE for each in ("activities/1", "cases/new", "partners/1")},
    PAGE + "cases/{case}/accept/": WRITE,
    "/processes/cases/{case}/": READ | WRITE,
    "/processes/jobs/{job}/": READ,
    "/processes/jobs/{job}/1/": READ,
    "/jobs/{job}/cancel/": WRITE,
    "/api/v1/jobs/{job}/": READ,
    "/api/v1/jobs/{job}/cancel/": WRITE,
    "/api/v1/processes/": ALL | {"post": SIGNED_IN},
    "/api/v1/processes/{process}/": CHANGE,
    "/api/v1/processes/{process}/versions/": READ | WRITE,
    "/api/v1/processes/{process}/cases/": READ | WRITE,
    "/api/v1/processes/{process}/cases/file/": READ | WRITE,
    "/api/v1/process-versions/": ALL,
    API: READ,
    **{f"{API}{each}/": READ for each in ("files", "drawing", "values", "isolated")},
    **{f"{API}{each}/": WRITE for each in ("generate", "run", "inject", "partners/proof")},
    **{f"{API}{each}/": READ | WRITE for each in ("paths", "partners")},
    f"{API}isolations/": READ | WRITE | {"delete": PROVIDER},
    "/api/v1/process-cases/": ALL,
    "/api/v1/process-cases/{case}/": CHANGE,
    "/api/v1/process-cases/{case}/accept/": WRITE,
    "/api/v1/process-cases/{case}/history/": READ,
    "/api/v1/process-jobs/": ALL,
    "/api/v1/process-jobs/{job}/": READ,
    "/api/v1/process-jobs/{job}/results/": READ,
    "/api/v1/process-jobs/{job}/cancel/": WRITE,
}


def scene(cast):
    version = uploaded(cast.provider)
    return {
        "process": version.process_id,
        "version": version.id,
        "case": version.process.cases.get().id,
        "job": conducted(testing.run(version, cast.provider)).id,
    }
