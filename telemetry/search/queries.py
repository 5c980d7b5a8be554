"""Ask the index which calls have an utterance with all of the terms."""

from itertools import islice

from django.db import connection
from django.db.models import Count, Max, Min, Q, QuerySet
from django.db.models.expressions import RawSQL

from telemetry.models import Call, Utterance
from telemetry.search.index import POSTGRESQL_VECTOR, SQLITE_TABLE
from telemetry.search.terms import Term, places_of

# Looking up the calls of so many matches takes longer than searching one call.
_MATCHES_PER_CALL = 8
# And passing over so many utterances in the index takes longer than reading one.
_PASSED_PER_READ = 400
_MOST_COUNTED = 100_000
_MOST_CALLS_AT_ONCE = 2000
_MOST_LISTED = 10_000  # SQLite limits the parameters of a query.
_MATCHES = f"SELECT rowid FROM {SQLITE_TABLE} WHERE {SQLITE_TABLE} MATCH %s"
_POSTGRESQL_MATCHES = (
    f"SELECT id FROM telemetry_utterance WHERE {POSTGRESQL_VECTOR} @@ to_tsquery('simple', %s)"
)


def said_in(calls: QuerySet[Call], terms: list[Term], *, needed: int) -> Q:
    """A condition that is exact for the first `needed` of `calls` that meet it."""
    if connection.vendor == "postgresql":
        return _has_utterance(_POSTGRESQL_MATCHES, _postgresql_query(terms))
    query = _sqlite_query(terms)
    with connection.cursor() as cursor:
        some = f"{_MATCHES} LIMIT {_MOST_COUNTED}"
        cursor.execute(f"SELECT COUNT(*), json_group_array(rowid) FROM ({some})", [query])
        count, ids = cursor.fetchone()
    # SQLite would gather every match before it sorted them, and "de" has over a million.
    most = count // _MATCHES_PER_CALL if needed <= _MOST_LISTED else 0
    if (found := _first_with(terms, calls, needed, most)) is not None:
        return Q(pk__in=found)
    if count < _MOST_COUNTED:
        return _has_utterance("SELECT value FROM json_each(%s)", ids)
    return _has_utterance(_MATCHES, query)


def utterances_with(terms: list[Term], *, any_of_them: bool = False) -> QuerySet[Utterance]:
    """Every one, however old."""
    if connection.vendor == "postgresql":
        sql, query = _POSTGRESQL_MATCHES, _postgresql_query(terms, " | " if any_of_them else " & ")
    else:
        sql, query = _MATCHES, _sqlite_query(terms, " OR " if any_of_them else " ")
    return Utterance.objects.filter(pk__in=RawSQL(sql, [query]))


def _postgresql_query(terms: list[Term], joiner: str = " & ") -> str:
    return joiner.join(" <-> ".join(t.words) + (":*" if t.open_ended else "") for t in terms)


def _sqlite_query(terms: list[Term], joiner: str = " ") -> str:
    return joiner.join(f'"{" ".join(t.words)}"' + ("*" if t.open_ended else "") for t in terms)


def _first_with(
    terms: list[Term], calls: QuerySet[Call], needed: int, most: int
) -> list[str] | None:
    """Search the calls in order, a batch at a time. None if the first `most` are not enough."""
    keys, searched = calls.values_list("pk", flat=True).iterator(chunk_size=needed), 0
    found: list[str] = []
    while (missing := needed - len(found)) > 0:
        if searched + missing > most:
            return None
        likely_enough = round(1.5 * missing * (searched + 1) / (len(found) + 1))
        size = min(likely_enough, most - searched, _MOST_CALLS_AT_ONCE)
        some = list(islice(keys, size))
        found += _among(some, terms)
        searched += size
        if len(some) < size:
            break
    return found


def _among(call_ids: list[str], terms: list[Term]) -> set[str]:
    utterances = Utterance.objects.filter(call__in=call_ids).order_by()
    first, last, count = utterances.aggregate(
        first=Min("pk", default=0), last=Max("pk", default=0), count=Count("pk")
    ).values()
    if last - first >= count * _PASSED_PER_READ:  # Few and far apart, as one caller's are.
        said = utterances.values_list("call", "content")
        return {call_id for call_id, text in said if places_of(terms, text)}
    ids, parameters = utterances.values("pk").query.sql_with_params()
    # The + keeps SQLite from running the search again for each id.
    sql = f"{_MATCHES} AND rowid BETWEEN %s AND %s AND +rowid IN ({ids})"
    matches = RawSQL(sql, [_sqlite_query(terms), first, last, *parameters])
    matching = Utterance.objects.filter(pk__in=matches).order_by()
    return set(matching.values_list("call", flat=True).distinct())


def _has_utterance(ids_sql: str, parameter: str) -> Q:
    ids = RawSQL(ids_sql, [parameter])
    return Q(pk__in=Utterance.objects.filter(pk__in=ids).values("call"))
