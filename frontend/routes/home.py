from django.urls import path

from frontend.api.home import Home, Jobs, Search, Verification
from frontend.views import home

pages = [
    path("", home.home, name="home"),
    path("search/", home.search, name="find"),
    path("verify/", home.verify, name="verify"),
    path("jobs/<uuid:job_id>/cancel/", home.cancel_job, name="cancel_job"),
]
resources = [
    ("home", Home, "home"),
    ("search", Search, "find"),
    ("verification", Verification, "verification"),
    ("jobs", Jobs, "job"),
]
