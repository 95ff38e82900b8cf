from django.urls import include, path

urlpatterns = [
    path("", include("frontend.urls")),
    path("api/v1/", include("frontend.api.urls")),
    path("demo/", include("portal.demo.urls")),
]

handler500 = "frontend.views.errors.server_error"
