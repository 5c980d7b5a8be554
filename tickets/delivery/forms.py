import re
from ipaddress import ip_address
from typing import Any

import httpx
from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from base.encryption import encrypt
from base.staff.models import User
from tickets.delivery.addresses import mailable
from tickets.delivery.models import MailSettings
from tickets.delivery.network import is_nearby

_HOST_NAME = re.compile(r"(?:[A-Za-z0-9_-]{1,63}\.)*[A-Za-z0-9_-]{1,63}\.?")
# A stored password goes only to the account that it was typed for, in the same way.
_ACCOUNT = {"host", "port", "security", "username"}


class AddressField(forms.EmailField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=254, **kwargs)

    def clean(self, value: Any) -> str:
        address: str = super().clean(value)
        if address and not mailable(address):
            raise forms.ValidationError(_("This is not a valid email address."))
        return address


class MailForm(forms.ModelForm):  # type: ignore[type-arg]
    host = forms.CharField(
        label=_("Mail server (SMTP)"),
        max_length=253,
        help_text=_("Your email provider gives you this, such as smtp.example.org."),
    )
    port = forms.IntegerField(label=_("Port"), min_value=1, max_value=65535)
    security = forms.ChoiceField(label=_("Security"), choices=MailSettings.Security.choices)
    username = forms.CharField(
        label=_("User"),
        max_length=254,
        required=False,
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    password = forms.CharField(
        label=_("Password"),
        max_length=1000,
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )
    sender = AddressField(label=_("Sender's address"))
    school_name = forms.CharField(
        label=_("The school's name"),
        max_length=100,
        help_text=_("Callers see it as the sender of their receipts."),
    )
    office_address = AddressField(
        label=_("The office's address"),
        help_text=_("Gets alerts, replies, the test email, and tickets that can reach no owner."),
    )
    language = forms.ChoiceField(
        label=_("Language of emails to staff"),
        choices=settings.LANGUAGES,
        help_text=_("A receipt is in the language of the call."),
    )

    class Meta:
        model = MailSettings
        fields = [
            *("host", "port", "security", "username", "password"),
            *("sender", "school_name", "office_address", "language"),
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.encrypted_password:
            self.fields["password"].help_text = _("One is saved. Leave this empty to keep it.")

    def clean_host(self) -> str:
        host: str = self.cleaned_data["host"]
        if not _is_host(host):
            raise forms.ValidationError(_("Type only the server's name, with no prefix or port."))
        return host

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if not {*_ACCOUNT, "password"} <= data.keys():
            return
        if not data["username"]:
            if data["password"]:
                self.add_error("username", _("Type the user that goes with this password."))
            self.instance.encrypted_password = ""
        elif data["security"] == MailSettings.Security.NONE and not is_nearby(data["host"]):
            self.add_error("security", _("A password cannot cross the internet unencrypted."))
        elif data["password"]:
            self.instance.encrypted_password = encrypt(data["password"])
        elif not self.instance.encrypted_password:
            self.add_error("password", _("Type this user's password."))
        elif _ACCOUNT & set(self.changed_data):
            self.add_error(
                "password", _("The server or the user has changed, so type the password again.")
            )


class WebhookForm(forms.Form):
    url = forms.CharField(
        label=_("The receiver's address"),
        max_length=2000,
        widget=forms.URLInput({"placeholder": "https://"}),
    )

    def clean_url(self) -> str:
        text: str = self.cleaned_data["url"]
        invalid = forms.ValidationError(_("Type a whole address that starts with https://."))
        try:
            url = httpx.URL(text)
            host = url.raw_host.decode()
        except (httpx.InvalidURL, UnicodeError):
            raise invalid from None
        valid_port = url.port is None or 0 < url.port < 65536
        if url.scheme not in ("http", "https") or not _is_host(host) or not valid_port:
            raise invalid
        if url.userinfo:
            raise forms.ValidationError(
                _("Leave the user and password out. The receiver checks the signature instead.")
            )
        if url.scheme == "http" and not is_nearby(host):
            raise forms.ValidationError(
                _("Tickets hold personal data, so outside your own network use https://.")
            )
        return str(url)


class StaffAddressesForm(forms.Form):
    """A field for each member of staff."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        staff = User.objects.filter(is_active=True).order_by("username")
        self._staff = {f"address_{user.pk}": user for user in staff}
        for name, user in self._staff.items():
            # Compared with what the page showed, so that a stale one undoes nobody's change.
            self.fields[name] = AddressField(
                label=str(user), initial=user.email, required=False, show_hidden_initial=True
            )

    def save(self) -> None:
        # Someone added since the page was loaded has no field in it, and keeps their address.
        for name in self.data.keys() & self.changed_data:
            self._staff[name].email = self.cleaned_data[name]
            self._staff[name].save(update_fields=["email"])


def _is_host(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return bool(_HOST_NAME.fullmatch(text))
    return True
