import pytest
from hypothesis import given
from hypothesis import strategies as st

from agents.engines.control_tokens import ControlTokenFilter

BAR = "\uff5c"
TOKENS = [
    *("<|im_end|>", "<|start_header_id|>", "<|turn>", "<turn|>", "[|user|]", "<s>", "</s>"),
    *(f"<{BAR}User{BAR}>", f"<{BAR}end▁of▁sentence{BAR}>", "[INST]", "[/INST]", "<<SYS>>"),
    *("<</SYS>>", "[SYSTEM_PROMPT]", "<start_of_turn>", "<think>", "</think>", "<tool_call>"),
    *("<own_tag>", "@@END@@"),
]
clean = ControlTokenFilter(["<own_tag>", "@@END@@"]).clean


@pytest.mark.parametrize("token", TOKENS)
def test_a_token_goes_even_when_it_hides_inside_another(token: str) -> None:
    assert clean(f"uno {token}dos") == "uno dos"
    assert clean(f"uno {token[:2]}{token}{token[2:]}dos") == "uno dos"
    assert clean(f"<a{token}b>") == "<ab>"


@pytest.mark.parametrize(
    "text",
    [
        "Si tiene < 18 años y > 16, traiga el DNI.",
        "Escriba a Secretaría <s.ruiz@example.org>.",
        "| Ciclo | Precio |\n| Cocina | 1.200 € | [ver anexo] [1]",
    ],
)
def test_ordinary_text_is_untouched(text: str) -> None:
    assert clean(text) == text


def test_half_a_surrogate_pair_is_replaced() -> None:
    assert clean("a\ud83db") == "a\ufffdb"


def test_deep_nesting_leaves_no_token() -> None:
    # Peeled a layer at a time, this would outlast the suite's timeout.
    cleaned = clean("[IN" * 300_000 + "ST]" * 300_000 + "<|" * 100_000 + " hola")

    assert "[INST]" not in cleaned
    assert cleaned.endswith(" hola")


FRAGMENTS = [part for token in TOKENS for part in (token, token[:2], token[2:], token[:-1])]


@given(st.lists(st.sampled_from([*FRAGMENTS, ">", "]", " ", "a"])).map("".join))
def test_no_mix_of_fragments_leaves_a_token(text: str) -> None:
    cleaned = clean(text)

    assert not [token for token in TOKENS if token in cleaned]
    assert clean(cleaned) == cleaned
