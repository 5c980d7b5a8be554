from django.urls import path

from telemetry import views

urlpatterns = [
    path("", views.call_list, name="calls"),
    path("<str:call_id>/", views.call_detail, name="call"),
]
