from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from base.staff.models import signed_in_user
from centralita.demo import school


def settings_page(request: HttpRequest) -> HttpResponse:
    form = PasswordChangeForm(signed_in_user(request), request.POST or None)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, _("Your password has been changed."))
        return redirect("settings")
    context = {"form": form, "has_demo": school.is_loaded(), "public_url": settings.PUBLIC_URL}
    return render(request, "centralita/settings.html", context)
