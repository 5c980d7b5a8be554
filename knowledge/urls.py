from django.urls import path

from knowledge.views import documents, editor

urlpatterns = [
    path("", documents.document_list, name="knowledge"),
    path("upload/", documents.upload, name="document-upload"),
    path("write/", editor.write, name="document-write"),
    path("<int:pk>/", documents.document_detail, name="document"),
    path("<int:pk>/edit/", editor.edit, name="document-edit"),
    path("<int:pk>/file/", documents.download, name="document-download"),
    path("<int:pk>/retry/", documents.retry, name="document-retry"),
    path("<int:pk>/confirm/", documents.confirm, name="document-confirm"),
    path("<int:pk>/delete/", documents.delete, name="document-delete"),
]
