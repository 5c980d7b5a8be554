"""A loaded language model, run one step at a time."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import torch
import xgrammar
from transformers import AutoModelForCausalLM, DynamicCache
from transformers.cache_utils import DynamicLayer, DynamicSlidingWindowLayer

from agents.engines.interface import EngineCannotStart, RequestRefused
from agents.engines.transformers.prefix_cache import States
from base.hub import LocalModel
from base.precision import fastest_cpu_dtype

_GRAMMAR_CACHE_BYTES = 64 * 1024**2


class Model:
    def __init__(self, files: LocalModel, tokenizer: Any) -> None:
        try:
            self._network = AutoModelForCausalLM.from_pretrained(
                files.path, dtype=fastest_cpu_dtype(), trust_remote_code=False
            ).eval()
            self.tokenizer = tokenizer.backend_tokenizer
            self.stop_tokens = _stop_tokens(self._network, tokenizer)
            self._ensure_plain_attention()
            vocabulary = xgrammar.TokenizerInfo.from_huggingface(
                tokenizer,
                vocab_size=len(self.read([0], self.resume([]))),
                stop_token_ids=sorted(self.stop_tokens),
            )
        except Exception as error:  # Each architecture and file format fails in its own way.
            raise EngineCannotStart(
                f"The transformers engine cannot run {files.name} ({error}). Name an unquantised "
                "model in CENTRALITA_MODEL, or serve this one and use the openai engine."
            ) from error
        self._grammars = xgrammar.GrammarCompiler(
            vocabulary, max_threads=1, cache_limit_bytes=_GRAMMAR_CACHE_BYTES
        )

    def resume(self, states: States) -> DynamicCache:
        # Without a configuration, sliding-window layers keep every token, so any prefix is usable.
        return DynamicCache(list(zip(states[::2], states[1::2], strict=True)))

    def states(self, past: DynamicCache) -> States:
        return [state for layer in past.layers for state in (layer.keys, layer.values)]

    def read(self, tokens: Sequence[int], past: DynamicCache) -> torch.Tensor:
        """Add `tokens` to `past`, and score every token that could follow."""
        with torch.inference_mode():
            output = self._network(
                torch.tensor([tokens]), past_key_values=past, use_cache=True, logits_to_keep=1
            )
        return output.logits[0, -1].to(torch.float32, copy=True)

    def matcher(self, schema: Mapping[str, Any]) -> xgrammar.GrammarMatcher:
        try:
            # Given the choice, a small model writes blanks until it runs out of tokens.
            grammar = self._grammars.compile_json_schema(json.dumps(schema), any_whitespace=False)
        except (RuntimeError, TypeError, ValueError) as error:
            raise RequestRefused("The JSON Schema cannot be turned into a grammar.") from error
        return xgrammar.GrammarMatcher(grammar)

    def _ensure_plain_attention(self) -> None:
        kinds = {type(layer) for layer in DynamicCache(config=self._network.config).layers}
        if not kinds <= {DynamicLayer, DynamicSlidingWindowLayer}:
            raise ValueError("its recurrent layers cannot resume from a shared prefix")


def _stop_tokens(network: Any, tokenizer: Any) -> frozenset[int]:
    configured = network.generation_config.eos_token_id
    tokens = [*(configured if isinstance(configured, list) else [configured])]
    return frozenset(token for token in [*tokens, tokenizer.eos_token_id] if token is not None)
