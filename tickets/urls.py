from django.urls import path

from tickets.desk.views import actions, merge, quality, queue, ticket, ticket_types

urlpatterns = [
    path("", queue.ticket_list, name="tickets"),
    path("approve/", queue.approve_ticked, name="tickets-approve"),
    path("attention/", queue.attention, name="tickets-attention"),
    path("export.<slug:suffix>", queue.export, name="tickets-export"),
    path("new/", ticket.new_ticket, name="ticket-new"),
    path("quality/", quality.quality_page, name="ticket-quality"),
    path("types/", ticket_types.type_list, name="ticket-types"),
    path("types/new/", ticket_types.type_form, name="ticket-type-new"),
    path("types/<slug:slug>/edit/", ticket_types.type_form, name="ticket-type"),
    path("types/<slug:slug>/delete/", ticket_types.type_delete, name="ticket-type-delete"),
    path("<int:pk>/", ticket.ticket_detail, name="ticket"),
    path("<int:pk>/news/", ticket.ticket_news, name="ticket-news"),
    path("<int:pk>/review/", actions.review_ticket, name="ticket-review"),
    path("<int:pk>/edit/", actions.edit, name="ticket-edit"),
    path("<int:pk>/assign/", actions.assign, name="ticket-assign"),
    path("<int:pk>/comment/", actions.comment, name="ticket-comment"),
    path("<int:pk>/close/", actions.close, name="ticket-close"),
    path("<int:pk>/reopen/", actions.reopen, name="ticket-reopen"),
    path("<int:pk>/merge/", merge.merge, name="ticket-merge"),
]
