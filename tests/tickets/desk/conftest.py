import pytest
from bs4 import BeautifulSoup

from tests.tickets.desk.samples import called_in
from tickets.models import TicketType


@pytest.fixture(autouse=True)
def plain_types(db):
    """So that no test depends on what the built-in types start with."""
    TicketType.objects.update(required_fields=[], priority="normal", deadline_days=5)


@pytest.fixture
def ticket():
    return called_in()


@pytest.fixture
def colleague(django_user_model):
    return django_user_model.objects.create_superuser("marta")


class Page:
    """A page as it was served, whose forms are sent as a browser without JavaScript would."""

    def __init__(self, client, response):
        self.client, self.response = client, response
        self.soup = BeautifulSoup(response.text, "lxml")
        self.status = response.status_code
        self.path = response.request["PATH_INFO"]

    def text(self, selector="main"):
        return " ".join(" ".join(e.get_text(" ") for e in self.soup.select(selector)).split())

    def values(self, form):
        values = {}
        for control in self.soup.select_one(form).select("[name]"):
            name = control["name"]
            if control.name == "textarea":
                values[name] = control.get_text().removeprefix("\n").replace("\n", "\r\n")
            elif control.name == "select":
                values[name] = (control.select_one("[selected]") or control.option)["value"]
            elif control.get("type") not in ("checkbox", "radio"):
                values[name] = control.get("value", "")
            elif control.has_attr("checked"):
                values.setdefault(name, []).append(control.get("value", "on"))
        return values

    def send(self, form, **typed):
        action = self.soup.select_one(form).get("action", self.path)
        return Page(self.client, self.client.post(action, self.values(form) | typed, follow=True))

    def approve(self, **typed):
        return self.send("#approval", **typed)

    def reject(self, **typed):
        return self.send("form:has([value=reject])", **typed)

    def do(self, action, **typed):
        return self.send(f"form[action*='/{action}/']", **typed)


@pytest.fixture
def visit(admin_client):
    def visit(what, query="", client=admin_client):
        path = what if isinstance(what, str) else what.get_absolute_url()
        return Page(client, client.get(path + query))

    return visit
