from django.urls import path

from frontend.views import public

pages = [
    path("directory/", public.directory, name="directory"),
    path("schemas/<slug:name>.schema.json", public.native_schema, name="format"),
]
