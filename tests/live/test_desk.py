"""The desk in Chromium, on tickets that are put straight into the database."""

import re
from pathlib import Path

import pytest
from playwright.async_api import expect

from tests.support.browser import signed_in

PRELUDE = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from tests.tickets.desk.samples import NOT_SAID, called_in
FULL = dict(id_number="00000000T", course="Cocina", amount="150 €", date="3 de mayo")
"""


@pytest.fixture
async def page(server):
    async with signed_in(server) as page:
        yield page


def seed(school, code):
    school.run("shell", "-c", PRELUDE + code)


async def second_window(page, url, **options):
    session = await page.context.storage_state()
    window = await page.context.browser.new_page(locale="en-GB", storage_state=session, **options)
    await window.goto(url)
    return window


async def press(page, *keys, leaves=False):
    """With `leaves`, the last key loads another page."""
    for key in keys[:-1] if leaves else keys:
        await page.keyboard.press(key)
    if leaves:
        async with page.expect_navigation():
            await page.keyboard.press(keys[-1])


async def test_forty_tickets_are_cleared_from_the_keyboard(page, school):
    seed(
        school,
        """
for n in range(40):
    flags = [NOT_SAID] if n % 4 == 1 else []
    called_in(f"Teclado {n}.", type="other", flags=flags, support=None, **FULL)
""",
    )
    await page.goto("/tickets/")
    await press(page, "/")
    await page.keyboard.type("teclado")
    await press(page, "Enter", leaves=True)
    await expect(page.get_by_text("40 tickets", exact=True)).to_be_visible()

    # In bulk: 0, 2 and 3. Number 1 has a flag, so it takes no tick.
    await press(page, *"jxjxjxjx", "a", leaves=True)
    await expect(page.get_by_text("3 tickets are approved.")).to_be_visible()

    await press(page, "j", "Enter", leaves=True)
    for n in (1, *range(4, 40)):
        await expect(page.locator(".lead")).to_have_text(f"Teclado {n}.")
        if n % 4 == 1:
            await press(page, "a")
            await expect(page.get_by_label("I have checked the flags")).to_be_focused()
            await press(page, "x", "a", leaves=True)
        elif n % 10 == 0:
            await press(page, "r", "2", "Enter", leaves=True)
        elif n == 7:
            await press(page, "e", "Control+a")
            await page.keyboard.type("Teclado arreglado.")
            await press(page, "Control+Enter", leaves=True)
            await press(page, "a", leaves=True)
        elif n == 38:
            await press(page, "m", leaves=True)
            await press(page, "/")
            await page.keyboard.type("teclado")
            await press(page, "Enter", leaves=True)
            await press(page, "1", "Enter", leaves=True)
            await expect(page.locator(".lead")).to_have_text("Teclado 38. Teclado 39.")
            await press(page, "a", leaves=True)
            break
        else:
            await press(page, "a", leaves=True)

    await expect(page.locator(".empty")).to_be_visible()
    tickets = [each for each in school.export("tickets") if each["summary"].startswith("Teclado")]
    expected = {10: "rejected", 20: "rejected", 30: "rejected", 38: "merged"}
    assert [each["status"] for each in tickets] == [expected.get(n, "approved") for n in range(40)]
    assert tickets[7]["summary"] == "Teclado arreglado."


async def test_news_arrives_without_taking_focus_ticks_or_typed_words(page, school):
    seed(school, 'TicketType.objects.create(slug="live"); called_in("Directo 1.", type="live")')
    await page.goto("/tickets/?type=live")
    await press(page, "j", "x")
    row = page.get_by_role("link", name="Directo 1.")
    other = await second_window(page, await row.evaluate("link => link.href"))
    await other.get_by_label("Comment").fill("A medio escribir")

    seed(school, 'called_in("Directo 2.", type="live", priority="urgent")')
    for tab in (page, other):
        await expect(tab.locator("#attention")).to_contain_text("Directo 2.")
        await expect(tab).to_have_title(re.compile(r"^\(!\)"))
    await expect(other.get_by_label("Comment")).to_be_focused()
    async with page.expect_response(re.compile(r"type=live")):
        pass
    await expect(page.locator(".tick input")).to_be_checked()

    await press(page, "Escape")
    await expect(page.locator(".row")).to_have_count(2)
    await expect(row).to_be_focused()

    await press(page, "t", "a", leaves=True)
    await expect(other.locator(".news")).to_contain_text("Approved")
    await expect(other.get_by_label("Comment")).to_have_value("A medio escribir")


async def test_evidence_is_highlighted_on_a_phone_and_the_desk_needs_no_javascript(page, school):
    seed(school, 'called_in("Pruebas de más.", type="other", flags=[NOT_SAID], **FULL)')
    await page.set_viewport_size({"width": 360, "height": 640})
    await page.goto("/tickets/?q=pruebas")
    await page.get_by_role("link", name="Pruebas de más.").click()
    await page.get_by_role("link", name="3 de mayo").click()
    await expect(page.locator("li.chosen")).to_contain_text("Es 3 de mayo.")
    await expect(page.locator("li.chosen")).to_be_in_viewport()
    assert await page.evaluate("document.documentElement.scrollWidth") == 360

    plain = await second_window(page, page.url, java_script_enabled=False)
    await plain.get_by_role("link", name="150 €").click()
    await expect(plain.locator(":target")).to_contain_text("Es 150 €.")
    await plain.locator("summary", has_text="Reject").click()
    await plain.get_by_label("It is not what the caller said").check()
    await plain.get_by_role("button", name="Reject the ticket").click()
    await expect(plain.get_by_text("is rejected.")).to_be_visible()
