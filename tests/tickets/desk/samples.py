"""Tickets as the pass leaves them. Every caller here is invented."""

import uuid

from telemetry.models import Call
from tickets.composition import compose
from tickets.flags import Flag
from tickets.models import Reading, Ticket

NOT_SAID = Flag("not_said", "180 €", "amount")


def called_in(
    summary="Le cobraron dos veces.",
    *,
    type="payment",
    priority="normal",
    flags=(),
    support=0.9,
    version="v1",
    number="+34000000002",
    **said,
):
    """The summary rests on line 1, and each field is said in a line of its own after it."""
    said = {"name": "Lucía Prado", "phone": "600000001"} | said
    said = {name: value for name, value in said.items() if value}
    call = Call.objects.create(
        call_id=uuid.uuid4().hex,
        agent="aitana",
        agent_name="Aitana",
        language="es",
        status="ended",
        connected=False,
        caller_number=number,
    )
    request = f"Llamo por esto: {summary}"
    call.utterances.create(position=0, role="agent", content="Hola, soy Aitana.")
    call.utterances.create(position=1, role="user", content=request)
    fields = {}
    for count, (name, value) in enumerate(said.items(), 1):
        call.utterances.create(position=2 * count, role="agent", content="¿Me da otro dato?")
        call.utterances.create(position=2 * count + 1, role="user", content=f"Es {value}.")
        fields[name] = {"value": value, "call_id": call.pk, "position": 2 * count + 1}
    ticket = Ticket.objects.create(call=call, prompt_version=version)
    reading = Reading(ticket=ticket, call=call, type_id=type, priority=priority, summary=summary)
    reading.fields, reading.flags = fields, list(flags)
    reading.evidence = [{"call_id": call.pk, "position": 1, "text": request}]
    reading.support, reading.by_model = support, True
    reading.save()
    compose(ticket)
    ticket.save()
    ticket.log("opened", call_id=call.pk)
    return ticket
