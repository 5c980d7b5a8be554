import huggingface_hub
import pytest

from base.hub import ModelUnavailable, choose_model


@pytest.fixture(autouse=True)
def hub_with_only_the_small_model(monkeypatch, tmp_path):
    (tmp_path / "model.safetensors").touch()

    def snapshot_download(name, **options):
        if name != "org/small":
            raise OSError("403 Forbidden")
        return str(tmp_path)

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)


def test_a_refused_default_falls_back_and_says_so(caplog):
    model = choose_model(named="", default="org/big", fallback="org/small")
    assert (model.name, model.instead_of) == ("org/small", "org/big")
    assert "org/big" in caplog.text


@pytest.mark.parametrize("named", ["org/big", "/no/such/folder"])
def test_a_named_model_is_never_swapped(named):
    with pytest.raises(ModelUnavailable, match=named):
        choose_model(named=named, default="org/small", fallback="org/small")
