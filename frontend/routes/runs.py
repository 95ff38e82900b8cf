from django.urls import path

from frontend.api.runs import Runs
from frontend.views import runs

pages = [
    path("runs/<uuid:run_id>/findings/<int:number>/replay/", runs.replay, name="replay"),
    path("runs/<uuid:run_id>/findings/<int:number>.<form>", runs.finding_file, name="finding_file"),
    path("runs/<uuid:run_id>/", runs.detail, name="run"),
    path("runs/<uuid:run_id>/cancel/", runs.cancel_run, name="cancel_run"),
    path("runs/<uuid:run_id>/coverage/", runs.coverage, name="coverage"),
    path("runs/<uuid:run_id>/values/", runs.values, name="values"),
]
resources = [("runs", Runs, "run")]
