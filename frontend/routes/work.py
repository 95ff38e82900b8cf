from django.urls import path

from frontend.api import work as api
from frontend.views import work

WORK = "operator/work/"

pages = [
    path(WORK, work.work, name="operator_work"),
    path(f"{WORK}sweep/", work.sweep, name="operator_sweep"),
    path(f"{WORK}runs/<uuid:run_id>/restart/", work.restart_run, name="operator_restart_run"),
    path(f"{WORK}runs/<uuid:run_id>/cancel/", work.cancel_run, name="operator_cancel_run"),
    path(f"{WORK}jobs/<uuid:job_id>/cancel/", work.cancel_job, name="operator_cancel_job"),
]
resources = [
    ("operator/work", api.Work, "operator-work"),
    ("operator/runs", api.OpenRuns, "operator-run"),
    ("operator/jobs", api.OpenJobs, "operator-job"),
]
