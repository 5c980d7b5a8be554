from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from base.staff.models import signed_in_user
from base.staff.roles import DESCRIPTIONS
from centralita.access.forms import OwnPasswordForm
from centralita.demo import school
from telemetry.audit.services import record
from tickets.delivery.forms import AddressField


class OwnEmailForm(OwnPasswordForm):
    """The link for a lost password goes to this address, so it is as good as the password."""

    field_order = ["own_email"]
    own_email = AddressField(
        label=gettext_lazy("Your email address"),
        required=False,
        help_text=gettext_lazy("The tickets that you own are sent here once they are approved."),
    )


def settings_page(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    about_email = "own_email" in request.POST
    email_form = OwnEmailForm(user, request.POST if about_email else None)
    email_form.initial["own_email"] = user.email
    if not user.has_perm("tickets.view_ticket"):
        email_form.fields["own_email"].help_text = _("A link for a lost password is sent here.")
    if email_form.is_valid():
        user.email = email_form.cleaned_data["own_email"]
        user.save(update_fields=["email"])
        record("user.changed", by=user, target=f"user:{user}", fields=["email"])
        messages.success(request, _("Your email address is saved."))
        return redirect("settings")
    form = PasswordChangeForm(user, None if about_email else request.POST or None)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        record("password.changed", by=user, target=f"user:{user}")
        messages.success(request, _("Your password has been changed."))
        return redirect("settings")
    context = {
        "form": form,
        "email_form": email_form,
        "role": user.held_role,
        "role_description": user.held_role and DESCRIPTIONS[user.held_role],
        "has_demo": school.is_loaded(),
        "public_url": settings.PUBLIC_URL,
    }
    return render(request, "centralita/settings.html", context)
