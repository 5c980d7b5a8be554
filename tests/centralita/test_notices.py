from types import SimpleNamespace

import pytest

from agents.engines.loading import LoadedEngine
from centralita.pages import frame


@pytest.fixture
def notices(rf, scripted, responder):
    def notices(**state):
        running = {
            "ready": True,
            "waiting_for_engine": False,
            "switchboard": SimpleNamespace(responder=responder),
            "loaded": LoadedEngine(scripted),
            "search": None,
        }
        request = rf.get("/")
        request.scope = {"runtime": SimpleNamespace(**running | state)}
        return frame(request)["notices"]

    return notices


def test_a_healthy_server_shows_no_notice(notices):
    assert notices() == []


def test_a_fallback_model_is_named_on_every_page(notices, scripted):
    (notice,) = notices(loaded=LoadedEngine(scripted, instead_of="org/big"))
    assert "org/big could not be downloaded" in notice


def test_a_dead_engine_is_reported(notices):
    assert notices(ready=False) == ["The model has stopped. Ask IT to restart Centralita."]
