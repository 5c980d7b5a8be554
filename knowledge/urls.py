from django.urls import path

from knowledge import views

urlpatterns = [
    path("", views.document_list, name="knowledge"),
    path("upload/", views.upload, name="document-upload"),
    path("<int:pk>/", views.document_detail, name="document"),
    path("<int:pk>/retry/", views.retry, name="document-retry"),
    path("<int:pk>/delete/", views.delete, name="document-delete"),
]
