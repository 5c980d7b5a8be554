"""One request's progress: its prompt in chunks, then its answer a token at a time."""

import torch
import xgrammar
from tokenizers.decoders import DecodeStream

from agents.engines.interface import BadAnswer, Delta, Priority, Request, Usage
from agents.engines.transformers.model import Model
from agents.engines.transformers.prefix_cache import PrefixCache

# A step cannot be interrupted, so its size is the longest that a live answer or an abort waits.
_CHUNK_TOKENS = {
    Priority.LIVE: 128,
    Priority.AHEAD: 64,
    Priority.DRAFT: 32,
    Priority.BACKGROUND: 32,
}


class Generation:
    def __init__(
        self,
        model: Model,
        prompt: list[int],
        request: Request,
        matcher: xgrammar.GrammarMatcher | None,
    ) -> None:
        self.priority = request.priority
        self.finished = False
        self._model = model
        self._request = request
        self._matcher = matcher
        self._tokens = list(prompt)
        self._prompt_tokens = len(prompt)
        self._cached_tokens: int | None = None  # Looked up at the first step, when most is cached.
        self._read_tokens = 0
        self._past = model.resume([])
        self._text = DecodeStream(skip_special_tokens=True)  # Holds back half a character.

    def step(self, cache: PrefixCache) -> Delta | None:
        """None while the prompt is still being read."""
        if self._cached_tokens is None:
            # The last token is always read, because that is what scores the next one.
            self._cached_tokens, states = cache.find(self._tokens[:-1], self._request.cache_salt)
            self._read_tokens, self._past = self._cached_tokens, self._model.resume(states)
        chunk = self._tokens[self._read_tokens :][: _CHUNK_TOKENS[self.priority]]
        scores = self._model.read(chunk, self._past)
        self._read_tokens += len(chunk)
        if self._read_tokens <= self._prompt_tokens:
            self.save(cache)  # Now, so that a request that overtakes this one can use it.
        if self._read_tokens < len(self._tokens):
            return None
        return self._add(self._choose(scores))

    def save(self, cache: PrefixCache) -> None:
        states = self._model.states(self._past)
        cache.store(self._tokens[: self._read_tokens], states, self._request.cache_salt)

    def _choose(self, scores: torch.Tensor) -> int:
        if self._matcher is not None:
            allowed = xgrammar.allocate_token_bitmask(1, len(scores))
            self._matcher.fill_next_token_bitmask(allowed)
            xgrammar.apply_token_bitmask_inplace(scores.unsqueeze(0), allowed)
        if self._request.temperature <= 0:
            token = int(scores.argmax())
        else:
            token = int(torch.multinomial((scores / self._request.temperature).softmax(-1), 1))
        if self._matcher is not None and not self._matcher.accept_token(token):
            raise BadAnswer("No token can continue the structured answer.")
        return token

    def _add(self, token: int) -> Delta:
        self._tokens.append(token)
        generated = len(self._tokens) - self._prompt_tokens
        ended = token in self._model.stop_tokens
        self.finished = ended or generated >= self._request.max_tokens
        return Delta(
            text="" if ended else self._text.step(self._model.tokenizer, token) or "",
            usage=Usage(self._prompt_tokens, self._cached_tokens, generated),
            truncated=self.finished and not ended,
        )
