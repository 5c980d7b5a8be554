"""Every page that the URLconf has, and the heaviest ways of asking for it."""

from collections.abc import Iterator, Sequence
from urllib.parse import urlencode

from django.urls import URLPattern, URLResolver, get_resolver, reverse

from base.pages import PAGE_SIZE
from centralita.bench.pages import speech
from centralita.bench.pages.record import TURNS_PER_CALL
from telemetry.models import Call
from telemetry.rollups.period import Period

# Whatever else an address takes is a key or a number, and the data has a first of each.
_ARGUMENTS = {"slug": "aitana", "suffix": "xlsx", "name": "database"}


def addresses() -> Iterator[str]:
    """Those that only take a POST are here too, and refuse."""
    longest = Call.objects.earliest("started_at")
    arguments = _ARGUMENTS | {"call_id": longest.pk}
    variants = _variants(longest)
    for name, wanted in dict.fromkeys(_routes(get_resolver().url_patterns)):
        special = {"slug": "complaint"} if name.startswith("ticket-type") else {}
        path = reverse(name, kwargs={each: (arguments | special).get(each, 1) for each in wanted})
        yield path
        yield from (f"{path}?{query}" for query in variants.get(name, ()))
    if usual := Call.objects.filter(turn_count=TURNS_PER_CALL).first():
        yield usual.get_absolute_url()


def _routes(
    patterns: Sequence[URLPattern | URLResolver], outer: tuple[str, ...] = ()
) -> Iterator[tuple[str, tuple[str, ...]]]:
    for each in patterns:
        wanted = (*outer, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            yield from _routes(each.url_patterns, wanted)
        elif each.name:
            yield each.name, wanted


def _variants(call: Call) -> dict[str, list[str]]:
    year = urlencode(Period.named("365").dates)
    words = (speech.COMMON_WORD, speech.MIDDLING_WORD, speech.BYGONE_WORD, speech.RARE_WORD)
    searches = [f"q={word}" for word in (*words, "xyzzy", call.caller_number[-6:])]
    deep = "page=99999"
    return {
        "today": ["period=7", "period=30", "period=365"],
        "report": ["period=30", "period=365"],
        "performance": [
            "period=30",
            *(
                f"period=365{more}"
                for more in ("", "&agent=aitana", "&kind=real", "&measure=token")
            ),
        ],
        "calls": [
            *searches,
            f"q=de&caller={call.caller_number[-9:]}",
            *(f"q={speech.MIDDLING_WORD}&page=10", f"agent=aitana&q={speech.BYGONE_WORD}"),
            *("agent=alex", "ending=transferred", "ending=ongoing", "dropped=1", "slow=1", year),
            *("kind=real", "kind=simulated"),
            urlencode({"caller": call.caller_number}),
            f"agent=alex&dropped=1&slow=1&q={speech.COMMON_WORD}&{year}",
            *(f"page={Call.objects.count() // PAGE_SIZE}", f"q={speech.COMMON_WORD}&page=40"),
        ],
        "callers": ["q=marta", "q=xyzzy", "kind=simulated", deep],
        "tickets": [
            *(f"status={status}" for status in ("", "open", "approved", "closed")),
            *(f"status=&{each}" for each in ("type=complaint", "priority=urgent", "owner=me")),
            *(f"status=&{each}" for each in ("flags=with", "due=soon", "delivery=failed", deep)),
            *(f"status=&q={word}" for word in (speech.COMMON_WORD, speech.RARE_WORD, "ana")),
            f"q={speech.RARE_WORD}",
        ],
        "ticket": ["status="],
        "ticket-quality": ["days=30"],
        "unanswered": ["q=cuota", "q=xyzzy", "agent=alex", "calls=real", deep],
        "unanswered-group": [deep],
        "knowledge": ["q=beca", deep],
    }
