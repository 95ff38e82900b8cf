from django.urls import path, re_path

from frontend.api.selections.applications import Applications
from frontend.api.selections.candidates import Candidates
from frontend.api.selections.searches import Searches
from frontend.views.selections import applications, candidates, searches

SEARCH = "searches/<uuid:search_id>/"
CANDIDATE = "candidates/<uuid:candidate_id>/"
APPLICATION = "applications/<uuid:application_id>/"
ADAPTER = "adapters/(?P<token>[0-9a-f]{32})"

pages = [
    path("searches/", searches.overview, name="selections"),
    path("searches/new/", searches.new, name="search_new"),
    path(SEARCH, searches.detail, name="search"),
    path(f"{SEARCH}examples/", searches.edit, name="search_edit"),
    path(f"{SEARCH}repeat/", searches.repeat, name="search_repeat"),
    path(f"{SEARCH}look-up/", searches.look_up, name="search_look_up"),
    path(f"{SEARCH}delete/", searches.delete, name="search_delete"),
    path(f"{SEARCH}exhaustive.suite.yaml", searches.suite, name="exhaustive_suite"),
    path(CANDIDATE, candidates.detail, name="candidate"),
    path(f"{CANDIDATE}test/", candidates.test, name="candidate_test"),
    path(f"{CANDIDATE}credentials/", candidates.credentials, name="candidate_credentials"),
    path(f"{CANDIDATE}serve/", candidates.serve, name="adapter_serve"),
    path(f"{CANDIDATE}withdraw/", candidates.withdraw, name="adapter_withdraw"),
    path(f"{CANDIDATE}reduced.suite.yaml", candidates.suite, name="reduced_suite"),
    path(f"{CANDIDATE}client.py", candidates.client, name="adapter_client"),
    path("applications/", applications.overview, name="applications"),
    path("applications/new/", applications.new, name="application_new"),
    path(APPLICATION, applications.detail, name="application"),
    path(f"{APPLICATION}files/", applications.replace, name="application_replace"),
    path(f"{APPLICATION}search/", applications.search, name="application_search"),
    path(f"{APPLICATION}delete/", applications.delete, name="application_delete"),
    re_path(f"^{ADAPTER}$", candidates.adapter, name="adapter"),
    re_path(f"^{ADAPTER}/", candidates.adapter),
]
resources = [
    ("searches", Searches, "search"),
    ("candidates", Candidates, "candidate"),
    ("applications", Applications, "application"),
]
