import re
from dataclasses import replace
from pathlib import Path

import pytest

from agents.engines.interface import EngineCannotStart
from agents.engines.loading import EngineConfig
from centralita.engine_settings import read_engines

DEFAULT = EngineConfig(
    model="school/model",
    default_cpu_model="small/model",
    url="http://127.0.0.1:8001/v1",
    api_key="secreto",
    context_tokens=8192,
    vllm_args={"max_num_seqs": 8},
)
HOSTED = '[a]\nkind = "openai"\nurl = "https://models.example/v1"\n'


@pytest.fixture
def file(tmp_path: Path) -> Path:
    return tmp_path / "engines.toml"


def read(file: Path, text: str) -> dict[str, EngineConfig]:
    file.write_bytes(text.encode())
    return read_engines(DEFAULT, file)


def test_the_default_engine_always_exists_and_has_no_fallback(file: Path) -> None:
    assert read_engines(DEFAULT, None) == read(file, "") == {"default": DEFAULT}
    assert not read(file, HOSTED)["default"].fallback


def test_the_default_table_adds_to_the_environment(file: Path) -> None:
    text = HOSTED + '[default]\nfallback = "a"\nvllm_args = { gpu_memory_utilization = 0.5 }'

    engines = read(file, text)

    assert list(engines) == ["default", "a"]
    assert engines["default"] == replace(
        DEFAULT, fallback="a", vllm_args={"max_num_seqs": 8, "gpu_memory_utilization": 0.5}
    )


def test_another_engine_inherits_no_model_address_or_key(file: Path) -> None:
    assert read(file, "[a]")["a"] == EngineConfig(
        default_cpu_model="small/model", context_tokens=8192
    )


def test_a_key_comes_from_the_environment(file: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HOSTED_KEY", " clave\n")

    assert read(file, HOSTED + 'api_key_variable = "HOSTED_KEY"')["a"].api_key == "clave"


def test_a_file_saved_on_windows_is_read(file: Path) -> None:
    engine = read(file, '\ufeff[a]\r\nspeculative = "ngram"\r\nparallel_requests = 4\r\n')["a"]

    assert (engine.speculative, engine.parallel_requests) == ("ngram", 4)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('[a]\napi_key = "secreto"', "in [a], api_key is not a known key"),
        ('[a]\nkind = "ollama"', "in [a], kind must be one of"),
        ("[a]\nmodel = 8", "in [a], model must be text"),
        ('[a]\ncontext_tokens = "4096"', "in [a], context_tokens must be a whole number"),
        ("[a]\ncontext_tokens = 512", "in [a], context_tokens must be a whole number from 2048"),
        ("[a]\nparallel_requests = true", "in [a], parallel_requests must be a whole number"),
        ("[a]\nspeculative = []", "in [a], speculative must be one of"),
        ('[a]\nvllm_args = "--fast"', "in [a], vllm_args must be a table"),
        ('[a]\nurl = "http://127.0.0.1/v1"', 'in [a], url needs kind = "openai"'),
        ('[a]\nkind = "openai"', "in [a], url is missing"),
        (HOSTED + "vllm_args = {}", 'in [a], vllm_args needs kind = "vllm"'),
        (HOSTED + 'api_key_variable = "sk-secreto"', "in [a], api_key_variable must be the name"),
        (HOSTED + 'api_key_variable = "NO_SUCH_KEY"', "in [a], api_key_variable names a variable"),
        ('[a]\nfallback = "b"', "in [a], fallback is 'b', but the engines are default, a"),
        ('[a]\nfallback = "a"', "in [a], fallback goes round in a circle: a -> a"),
        (
            '[default]\nfallback = "a"\n[a]\nfallback = "b"\n[b]\nfallback = "a"',
            "in [b], fallback goes round in a circle: default -> a -> b -> a",
        ),
        ('model = "school/model"', "model must be an engine's table"),
        ('["two words"]', "[two words] needs a name"),
        ("[a]\nmodel = secreto", "not valid TOML"),
        ("[a]\n[a]", "not valid TOML"),
    ],
)
def test_a_mistake_is_located(file: Path, text: str, complaint: str) -> None:
    with pytest.raises(EngineCannotStart) as mistake:
        read(file, text)

    assert str(mistake.value).startswith(f"{file}: {complaint}")
    assert "secreto" not in str(mistake.value)


def test_an_unreadable_file_is_explained(file: Path) -> None:
    with pytest.raises(EngineCannotStart, match="cannot read it"):
        read_engines(DEFAULT, file)
    file.write_text("[a]", encoding="utf-16")
    with pytest.raises(EngineCannotStart, match="UTF-8"):
        read_engines(DEFAULT, file)


def test_the_documented_examples_are_valid(file: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("HOSTED_MODEL_KEY", "clave")
    page = (Path(__file__).parents[2] / "docs" / "engines.md").read_text(encoding="utf-8")

    examples = [read(file, text) for text in re.findall(r"```toml\n(.*?)```", page, re.DOTALL)]

    assert examples
    assert all(engines != {"default": DEFAULT} for engines in examples)
