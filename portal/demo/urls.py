from django.urls import path

from portal.demo import views

urlpatterns = [path("<slug:slug>.zip", views.specification, name="demo_specification")]
