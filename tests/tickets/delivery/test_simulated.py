import json

import pytest

from tests.tickets.delivery.conftest import approve, latest
from tickets.delivery import letters


@pytest.mark.parametrize("simulated", [True, False])
def test_all_that_leaves_says_whether_the_call_was_simulated(ticket, simulated):
    ticket.call.simulated = simulated
    approve(ticket)
    written = [
        letters.for_owner(ticket, again=False),
        letters.receipt(ticket, ticket.due_at, "Colegio"),
        letters.urgent_alert(ticket),
        letters.deadline_alert(ticket, ticket.due_at),
    ]
    assert {each.subject.startswith("[Simulated call] ") for each in written} == {simulated}
    assert json.loads(latest("webhook").body)["data"]["simulated"] is simulated
