import httpx
import pytest

from centralita.drills.parts import free_port
from tests.deploy.proxy import nginx
from tests.support.webhook_receiver import webhook_receiver

SOCKET = {"Upgrade": "websocket", "Connection": "Upgrade"}
CALL = "/retell/llm/aitana/cts_0123456789abcdef/call-1"


@pytest.fixture
def site(tmp_path):
    """Behind it: a calls process that is dead, two that are not, and a web process."""
    with webhook_receiver() as one, webhook_receiver() as two, webhook_receiver() as web:
        calls = [free_port(), one.server_port, two.server_port]
        with (
            nginx(tmp_path, calls=calls, web=[web.server_port]) as site,
            httpx.Client(base_url=site.url, verify=site.tls, trust_env=False) as site.client,
        ):
            site.calls, site.web = (one, two), web
            yield site


def test_a_page_reaches_the_web_process_over_tls_with_the_true_address(site):
    claims = {"X-Forwarded-For": "203.0.113.9", "X-Forwarded-Proto": "http"}
    assert site.client.get("/calls/", headers=claims).status_code == 200
    (request,) = site.web.received
    wanted = {"host": "localhost", "x-forwarded-for": "127.0.0.1", "x-forwarded-proto": "https"}
    assert wanted.items() <= request.headers.items()
    assert site.client.get("/metrics").status_code == 404
    plain = httpx.get(site.plain_url + "/calls/", trust_env=False)
    assert plain.headers["Location"] == "https://localhost/calls/"


@pytest.mark.parametrize("refusal", [403, 503])
def test_a_call_passes_over_processes_that_are_dead_or_stopping(site, refusal):
    stopping, taking = site.calls
    stopping.statuses = [refusal] * 6
    assert {site.client.get(CALL, headers=SOCKET).status_code for _ in range(6)} == {200}
    assert [each.headers["upgrade"] for each in taking.received] == ["websocket"] * 6
    assert stopping.received
    assert not site.web.received


def test_the_logs_hold_no_secret_and_no_search(site):
    site.client.get(CALL, headers=SOCKET)
    site.client.get("/calls/?q=600123456")
    site.client.get("/healthz")  # A request is logged after it is answered.
    logs = "".join(file.read_text() for file in site.folder.glob("*.log"))
    assert "GET /retell 200" in logs
    assert "GET /calls 200" in logs
    assert "cts_" not in logs
    assert "600123456" not in logs
