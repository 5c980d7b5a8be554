"""The drills, shortened. The wait that counts as silence is long, so that no speed is asserted."""

import json

import pytest

from centralita.drills.faults import FAULTS
from centralita.drills.parts import postgresql_programs
from centralita.drills.run import Result
from tests.support.installation import Installation
from tests.support.programs import need, need_program

SHORT = ["--calls=4", "--seconds=1", "--words-per-minute=600", "--silence-s=60", "--overlap"]


@pytest.mark.timeout(1500)
def test_no_fault_brings_silence_or_costs_a_ticket(tmp_path):
    need_program("redis-server")
    need(postgresql_programs(), "PostgreSQL")
    own = Installation(tmp_path)
    drills = json.loads(own.run("drills", *SHORT, "--json").stdout)["drills"]

    assert [(each["fault"], each["passed"]) for each in drills] == [(name, True) for name in FAULTS]
    by_fault = {each["fault"]: each for each in drills}
    for name in set(FAULTS) - {"server"}:  # There, it depends on how soon the server is back.
        assert by_fault[name]["requests"] == by_fault[name]["calls"] == 5
    assert all(by_fault[name]["writes_waited"] for name in ("database", "disk"))
    assert by_fault["database-and-server"]["dropped"] == 5
    assert "was skipped" not in (tmp_path / "drill-results/server.log").read_text()
    assert not (own.data / "centralita.sqlite3").exists()


@pytest.mark.parametrize("harm", ["dropped", "silences", "lost", "doubled", "unstored_references"])
def test_any_harm_fails_a_drill(harm):
    assert Result("disk", answering_s=1, settled_s=1).passed
    assert not Result("disk", answering_s=1, settled_s=1, **{harm: 1}).passed
