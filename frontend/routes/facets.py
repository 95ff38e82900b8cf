from django.urls import include, path, re_path

from certification.facets.models import Assertions, StoredSuite
from frontend.api.facets import parts as api_parts
from frontend.api.facets import services as api_services
from frontend.api.facets.recordings import Recordings
from frontend.views.facets import facet, matrix, parts, recordings

SERVICE = "services/<uuid:service_id>/"
RECORDING = "recordings/<uuid:recording_id>/"
PROXY = "^recording-proxy/(?P<token>[0-9a-f]{32})"

of_any_part = [
    path("", parts.detail, name="page"),
    path("edit/", parts.edit, name="edit"),
    path("remove/", parts.remove, name="remove"),
    path("text.yaml", parts.text, name="text"),
    path("facet.zip", parts.archive, name="archive"),
]
pages = [
    path(f"{SERVICE}facet/", facet.overview, name="facet"),
    path(f"{SERVICE}facet/add/", facet.add, name="facet_add"),
    path(f"{SERVICE}facet/record/", recordings.start, name="record"),
    path(f"{SERVICE}facet/listen/", recordings.listen, name="listen"),
    path(f"{SERVICE}facet/matrix/", matrix.overview, name="matrix"),
    path(f"{SERVICE}facet/<str:name>", facet.file, name="facet_file"),
    path(f"{SERVICE}facet.zip", facet.archive, name="facet_archive"),
    path(f"{SERVICE}service.wsdl", facet.wsdl, name="service_wsdl"),
    path("suites/<uuid:part_id>/soft/", parts.soft, name="soft_fields"),
    path("suites/<uuid:part_id>/smaller/", parts.smaller, name="smaller_suite"),
    path("suites/<uuid:part_id>/", include((of_any_part, "suite")), {"model": StoredSuite}),
    path("assertions/<uuid:part_id>/", include((of_any_part, "assertions")), {"model": Assertions}),
    path("comparisons/<uuid:comparison_id>/", matrix.cell, name="comparison"),
    path(RECORDING, recordings.detail, name="recording"),
    path(f"{RECORDING}finish/", recordings.finish, name="finish_recording"),
    path(f"{RECORDING}discard/", recordings.discard, name="discard_recording"),
    re_path(f"{PROXY}$", recordings.proxy, name="recording_proxy"),
    re_path(f"{PROXY}/", recordings.proxy),
]
resources = [
    ("facets", api_services.Facets, "facet"),
    ("comparisons", api_services.Comparisons, "comparison"),
    ("suites", api_parts.Suites, "suite"),
    ("assertions", api_parts.AssertionSets, "assertions"),
    ("recordings", Recordings, "recording"),
]
