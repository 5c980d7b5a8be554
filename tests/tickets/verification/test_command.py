import io
import json

import pytest
from django.core.management import CommandError, call_command

from tickets.verification.rows import BadRow, numbered_lines, parse_row

SAID = [{"role": "user", "content": "Me han cobrado dos veces los ciento ochenta euros de marzo."}]


def row(summary, **more):
    return json.dumps({"transcript": SAID, "summary": summary, **more}, ensure_ascii=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_lines_are_read_however_the_file_was_saved(encoding, end):
    data = end.join([row("Pagó."), " ", row("Reclamó."), ""]).encode(encoding)
    lines = numbered_lines(io.BytesIO(data))
    assert [(n, parse_row(line).summary) for n, line in lines] == [(1, "Pagó."), (3, "Reclamó.")]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("{", "JSON"),
        ("[" * 100_000, "JSON"),
        ("[]", "one object"),
        (row(None), "summary"),
        (row("a", transcript="Hola"), "transcript"),
        (row("a", transcript=[{"role": "user"}]), "transcript"),
        (row("a", known="612"), "known"),
        (row("a", language="fr"), "language"),
    ],
    ids=range(8),
)
def test_a_bad_line_is_refused_with_its_cause(line, named):
    with pytest.raises(BadRow, match=named):
        parse_row(line)


def test_retells_own_transcript_is_accepted():
    tool = {"role": "tool_call_invocation", "name": "end_call"}
    parsed = parse_row(row("a", transcript=[{**SAID[0], "words": []}, tool], language="es-ES"))
    assert (len(parsed.transcript), parsed.language) == (1, "es")


@pytest.mark.django_db
def test_the_real_model_answers_every_line_and_a_bad_one_loses_no_other(monkeypatch):
    lines = [
        row("Le han cobrado dos veces 180 €."),
        "{",
        row("Le han cobrado dos veces 108 €."),
        row("Pide una plaza en la residencia de estudiantes."),
    ]
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join(lines).encode())))
    output = io.StringIO()

    with pytest.raises(CommandError, match="1 line could not be checked"):
        call_command("verify", stdout=output, stderr=io.StringIO())

    true, bad, wrong, invented = map(json.loads, output.getvalue().splitlines())
    assert true["flags"] == []
    assert bad["support"] is None
    assert bad["error"].startswith("Line 2: ")
    assert wrong["flags"][0] == {"code": "not_said", "detail": "The caller never said 108 €"}
    assert [flag["code"] for flag in invented["flags"]] == ["unsupported"]
    assert true["support"] > 0.5 > max(wrong["support"], invented["support"])
