from django.urls import path

from frontend.api.categories import Categories, ServiceCategories
from frontend.api.uddi import Entries
from frontend.views import categories, uddi
from registry.uddi.node import APIS

FILES = "uddi/files/<uuid:specification_id>"

pages = [
    path("uddi/", uddi.overview, name="uddi"),
    *(path(f"uddi/{api}", uddi.endpoint, {"api": api}, name=f"uddi_{api}") for api in APIS),
    path(f"{FILES}.zip", uddi.archive, name="uddi_files"),
    path(f"{FILES}/<path:name>", uddi.file, name="uddi_file"),
    path("services/<uuid:service_id>/categories/", categories.edit, name="categories"),
]
resources = [
    ("uddi-entries", Entries, "uddi-entry"),
    ("categories", Categories, "category"),
    ("services", ServiceCategories, "categorised"),
]
