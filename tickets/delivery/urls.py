from django.urls import path

from tickets.delivery import views

urlpatterns = [
    path("", views.settings_page, name="delivery-settings"),
    path("email/", views.save_mail, name="delivery-mail"),
    path("email/remove/", views.remove_mail, name="delivery-mail-remove"),
    path("addresses/", views.save_addresses, name="delivery-addresses"),
    path("webhook/", views.save_webhook, name="delivery-webhook"),
    path("webhook/remove/", views.remove_webhook, name="delivery-webhook-remove"),
    path("webhook/secret/", views.rotate_secret, name="delivery-secret"),
    path("retry/", views.retry_failed, name="delivery-retry-failed"),
    path("retry/<int:pk>/", views.retry, name="delivery-retry"),
    path("ticket/<int:pk>/", views.state, name="delivery-state"),
]
