from django.urls import path

from tickets import views

urlpatterns = [
    path("", views.ticket_list, name="tickets"),
    path("<int:pk>/", views.ticket_detail, name="ticket"),
    path("<int:pk>/review/", views.review_ticket, name="ticket-review"),
]
