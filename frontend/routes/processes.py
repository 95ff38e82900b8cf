from django.urls import path

from frontend.api.processes.cases import Cases, Jobs
from frontend.api.processes.versions import Processes, Versions
from frontend.views.processes import activities, cases, jobs, partners, versions

PROCESS, VERSION = "processes/<uuid:process_id>/", "processes/versions/<uuid:version_id>/"
JOB = "processes/jobs/<uuid:job_id>/"

pages = [
    path("processes/", versions.processes, name="processes"),
    path("processes/new/", versions.upload, name="upload_process"),
    path(PROCESS, versions.latest, name="process"),
    path(f"{PROCESS}new/", versions.upload, name="upload_process"),
    path(f"{PROCESS}delete/", versions.delete, name="delete_process"),
    path(VERSION, versions.drawing, name="process_version"),
    path(f"{VERSION}files.zip", versions.files, name="process_files"),
    path(f"{VERSION}versions/", versions.versions, name="process_versions"),
    path(f"{VERSION}paths/", versions.paths, name="process_paths"),
    path(f"{VERSION}analyse/", versions.analyse, name="analyse_process"),
    path(f"{VERSION}activities/<int:number>/", activities.activity, name="process_activity"),
    path(f"{VERSION}isolated.bpel", activities.isolated, name="isolated_process"),
    path(f"{VERSION}inject/", activities.inject_everywhere, name="inject_process"),
    path(f"{VERSION}cases/", cases.cases, name="process_cases"),
    path(f"{VERSION}cases.yaml", cases.export, name="export_process_cases"),
    path(f"{VERSION}cases/new/", cases.write, name="write_process_case"),
    path(f"{VERSION}cases/import/", cases.import_cases, name="import_process_cases"),
    path(f"{VERSION}cases/generate/", cases.generate, name="generate_process_cases"),
    path(f"{VERSION}cases/run/", cases.run, name="run_process_cases"),
    path(f"{VERSION}cases/delete/", cases.delete, name="delete_process_cases"),
    path(f"{VERSION}cases/<uuid:case_id>/accept/", cases.accept, name="accept_process_case"),
    path("processes/cases/<uuid:case_id>/", cases.case, name="process_case"),
    path(f"{VERSION}partners/", partners.partners, name="process_partners"),
    path(f"{VERSION}partners/<int:number>/", partners.partner, name="process_partner"),
    path(f"{VERSION}partners/<int:number>/prove/", partners.prove, name="prove_process_partner"),
    path(f"{VERSION}jobs/", jobs.jobs, name="process_jobs"),
    path(JOB, jobs.job, name="process_job"),
    path(f"{JOB}<int:number>/", jobs.job, name="process_job"),
]
resources = [
    ("processes", Processes, "process"),
    ("process-versions", Versions, "process-version"),
    ("process-cases", Cases, "process-case"),
    ("process-jobs", Jobs, "process-job"),
]
