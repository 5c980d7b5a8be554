"""What a ticket's page shows."""

from tests.tickets.desk.samples import called_in
from tickets.desk import editing


def test_each_value_links_to_the_line_that_it_came_from(visit):
    page = visit(called_in("<img src=x> de más.", amount="150 €"))
    shown = {
        link.text: page.text(f"{link['href']} .bubble") for link in page.soup.select(".evidence")
    }
    assert shown == {
        "<img src=x> de más.": "Llamo por esto: <img src=x> de más.",
        "Lucía Prado": "Es Lucía Prado.",
        "600000001": "Es 600000001.",
        "150 €": "Es 150 €.",
    }


def test_the_callers_words_stay_when_the_call_is_deleted(visit, ticket):
    ticket.call.delete()
    page = visit(ticket)
    assert page.text(".ticket blockquote") == "Llamo por esto: Le cobraron dos veces."
    assert not page.soup.select(".evidence")


def test_the_servers_events_are_put_into_words(visit, ticket):
    call = {"call_id": ticket.call_id}
    ticket.log("updated", **call, changes={"priority": ["normal", "urgent"]})
    ticket.log("rang_back", **call, changes={"due_at": ["", "2027-03-01T22:59:00+00:00"]})
    ticket.log("said_more", **call, text="Y otra cosa")
    ticket.log("delivered", kind="owner", to="marta@example.com")
    ticket.log("delivery_failed", kind="webhook", to="erp.example")
    history = visit(ticket).text(".history")
    for words in (
        *("Opened from a call", "Priority: Normal → Urgent", "The caller rang back"),
        *("Deadline: 01/03/2027", "Y otra cosa", "Sent: Email to the owner", "marta@example.com"),
        "Could not be sent: Webhook",
    ):
        assert words in history


def test_an_open_page_is_told_what_changed(visit, admin_client, colleague, ticket):
    poll = visit(ticket).soup.select_one("[hx-get*=news]")["hx-get"]
    assert admin_client.get(poll).status_code == 204
    editing.edit(ticket.pk, {"priority": "high"}, by=colleague, seen=1)
    news = visit(poll).text(".news")
    assert "Priority: Normal → High" in news
    assert "Opened" not in news


def test_no_page_of_the_desk_has_inline_scripts_or_styles(visit, ticket):
    visit(called_in()).approve()
    for path in ("", "new/", "quality/", "types/new/", f"{ticket.pk}/", f"{ticket.pk}/merge/"):
        page = visit(f"/tickets/{path}")
        assert page.status == 200
        assert not page.soup.select("[style], style, script:not([src]), [onclick]")
