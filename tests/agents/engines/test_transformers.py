"""The cache and the scheduling of the `transformers` engine."""

import asyncio
from contextlib import aclosing
from pathlib import Path

import pytest
import torch

from agents.engines.interface import Engine, Message, Priority, Request
from agents.engines.transformers.prefix_cache import PrefixCache, States
from base.hub import LocalModel
from tests.agents.engines.conversations import (
    eventually,
    long_answer,
    question,
    read,
    text_of,
    unseen_rules,
)

TOKEN_BYTES = 8


def states_of(tokens: list[int]) -> States:
    return [torch.tensor(tokens).reshape(1, 1, -1, 1)]


def found_in(cache: PrefixCache, tokens: list[int]) -> int:
    length, states = cache.find(tokens)
    assert (states[0].flatten().tolist() if states else []) == tokens[:length]
    return length


def test_the_cache_finds_the_longest_prefix_to_the_token() -> None:
    cache, prompt = PrefixCache(10_000), list(range(200))
    for stored in (prompt[:70], prompt[:150], prompt[:90]):
        cache.store(stored, states_of(stored))

    assert found_in(cache, prompt) == 150
    assert found_in(cache, [*prompt[:77], -1, *prompt[78:]]) == 77
    assert found_in(cache, [-1, *prompt]) == 0
    assert cache.size_bytes == 150 * TOKEN_BYTES


def test_each_salt_has_its_own_prefixes() -> None:
    cache, prompt = PrefixCache(10_000), list(range(100))
    cache.store(prompt[:30], states_of(prompt[:30]), "ventas")
    cache.store(prompt, states_of(prompt), "soporte")

    assert [cache.find(prompt, salt)[0] for salt in ("ventas", "soporte", "")] == [30, 100, 0]


def test_a_full_cache_drops_old_turns_and_keeps_what_calls_share() -> None:
    cache, rules = PrefixCache(300 * TOKEN_BYTES), list(range(128))
    calls = [rules + [-call] * 64 for call in range(1, 6)]

    for call in calls:
        cache.store(call, states_of(call))

    assert [found_in(cache, call) for call in calls] == [128, 128, 128, 192, 192]
    assert cache.size_bytes <= 300 * TOKEN_BYTES


@pytest.mark.parametrize("window", [None, 16])
def test_resuming_from_the_cache_changes_no_score(
    window: int | None, transformers_engine: Engine, tmp_path: Path
) -> None:
    from transformers import MistralConfig, MistralForCausalLM

    from agents.engines.transformers.model import Model

    torch.manual_seed(0)
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 1}
    config = MistralConfig(
        vocab_size=49152, sliding_window=window, initializer_range=0.2, **shape, **heads
    )
    MistralForCausalLM(config).save_pretrained(tmp_path)
    model = Model(LocalModel("tiny", tmp_path), transformers_engine.tokens.tokenizer)
    cache, earlier, prompt = PrefixCache(10**6), list(range(100)), [*range(80), 7, 8, 9]
    model.read(earlier, past := model.resume([]))
    cache.store(earlier, model.states(past))

    length, states = cache.find(prompt)

    resumed = model.read(prompt[length:], model.resume(states))
    assert length == 80
    assert torch.allclose(resumed, model.read(prompt, model.resume([])), atol=0.05)


async def test_a_live_answer_overtakes_background_work(transformers_engine: Engine) -> None:
    engine = transformers_engine
    long_prompt = [unseen_rules(200), Message("user", "Hola")]
    background = asyncio.create_task(engine.prefill(long_prompt, Priority.BACKGROUND))
    await eventually(lambda: engine.active_requests == 1)

    assert text_of(await read(engine, question("Hello", 3)))

    assert not background.done()
    background.cancel()
    await eventually(lambda: engine.active_requests == 0)


async def test_an_aborted_prompt_keeps_what_was_computed(transformers_engine: Engine) -> None:
    engine = transformers_engine
    prompt = [unseen_rules(120), Message("user", "Hola")]
    async with aclosing(engine.stream(long_answer())) as story:
        await anext(story)
        prefill = asyncio.create_task(engine.prefill(prompt, Priority.LIVE))
        await eventually(lambda: engine.active_requests == 2)
        await read(engine, question("Hello", 2))  # They take turns, so the prompt has had one.
        prefill.cancel()
    await eventually(lambda: engine.active_requests == 0)

    usage = await engine.prefill(prompt, Priority.LIVE)

    assert 100 < usage.cached_tokens < usage.prompt_tokens - 1


async def test_a_character_of_several_tokens_arrives_whole(transformers_engine: Engine) -> None:
    schema = {
        "type": "object",
        "properties": {"name": {"const": "Iñigo 🦊 鑫"}},
        "required": ["name"],
    }

    answer = await transformers_engine.generate_json(
        Request([Message("user", "Name?")], 60), schema
    )

    assert answer == {"name": "Iñigo 🦊 鑫"}
