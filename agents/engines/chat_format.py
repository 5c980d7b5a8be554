"""Turn messages into the prompt that a model was trained on, and count its tokens."""

import re
from array import array
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from agents.engines.control_tokens import ControlTokenFilter, encodable, looks_like_a_tag
from agents.engines.interface import EngineCannotStart, EngineError, Message, RequestRefused
from agents.engines.segments import Segmenter
from agents.engines.text_cache import TextCache

_NOTHING_SAID = "…"  # Some templates and servers refuse an empty message.
_PROBE = (
    Message("system", "probe-rules"),
    Message("user", "probe-question"),
    Message("assistant", "probe-answer"),
    Message("user", "probe-follow-up"),
)


class ChatFormat:
    """A model's own tokenizer and chat template. Safe to use from several threads."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self._clean = TextCache(ControlTokenFilter(_control_tokens(tokenizer)).clean)
        self._token_ids = TextCache(self._tokenize)
        self._has_system_role = self._opens_with_system_text()
        self._segmenter = Segmenter(tokenizer, self.render(_PROBE))
        self.encode(_PROBE)  # Lets the tokenizer settle its options before threads share it.

    @classmethod
    def load(cls, folder: Path, name: str) -> "ChatFormat":
        from transformers import AutoTokenizer

        try:
            # Mistral's own tokenizer class, chosen where vLLM is installed, has no chat template.
            tokenizer = AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False, mistral_format=False
            )
        except Exception as error:  # Each file format fails with its own exception.
            raise EngineCannotStart(
                f"Could not read the tokenizer of {name} ({error}). "
                "Name a model in the Hugging Face format."
            ) from error
        if not tokenizer.chat_template:
            raise EngineCannotStart(
                f"{name} has no chat template. Name the model's instruct or chat version."
            )
        try:
            return cls(tokenizer)
        except EngineError as error:
            raise EngineCannotStart(
                f"The chat template of {name} cannot render a plain conversation "
                f"({error.__cause__}). Name another model."
            ) from error

    def prepare(self, messages: Sequence[Message]) -> list[Message]:
        """The messages as the template may see them."""
        if not self._has_system_role:
            messages = _fold_system_text(messages)
        return _cleaned(messages, self._clean)

    def render(self, messages: Sequence[Message]) -> str:
        return self._apply_template(self.prepare(messages))

    def encode(self, messages: Sequence[Message]) -> list[int]:
        return [token for segment in self._segments(messages) for token in segment]

    def count_text(self, text: str) -> int:
        return len(self._token_ids(self._clean(text)))

    def count_messages(self, messages: Sequence[Message]) -> int:
        return sum(map(len, self._segments(messages)))

    def _segments(self, messages: Sequence[Message]) -> list[Sequence[int]]:
        return [self._token_ids(text) for text in self._segmenter.split(self.render(messages))]

    def _tokenize(self, text: str) -> Sequence[int]:
        # The template writes its own BOS.
        return array("I", self.tokenizer.encode(text, add_special_tokens=False, verbose=False))

    def _apply_template(self, messages: Sequence[Message]) -> str:
        try:
            prompt: str = self.tokenizer.apply_chat_template(
                [{"role": message.role, "content": message.content} for message in messages],
                tokenize=False,
                add_generation_prompt=True,
                enable_thinking=False,
                thinking=False,
            )
        except Exception as error:  # A template is a program, and may raise anything.
            raise RequestRefused("The model's chat template refused the conversation.") from error
        return prompt

    def _opens_with_system_text(self) -> bool:
        """Templates refuse it, drop it, or move it to the last turn, where no cache can keep it."""
        try:
            prompt = self._apply_template(_PROBE)
        except EngineError:
            return False
        return 0 <= prompt.find(_PROBE[0].content) < prompt.find(_PROBE[1].content)


class EstimatedFormat:
    """For a remote model whose tokenizer we lack. It counts high, so that prompts still fit."""

    _PIECE = re.compile(r"[a-z]{1,3}|[^ ]| (?![A-Za-z])")
    _TOKENS_AROUND_A_MESSAGE = 8
    _TOKENS_AROUND_A_PROMPT = 40  # Some templates add a preamble with the date.

    def __init__(self) -> None:
        self._clean = TextCache(ControlTokenFilter().clean)
        self._count = TextCache(self._estimate)

    def prepare(self, messages: Sequence[Message]) -> list[Message]:
        return _cleaned(messages, self._clean)

    def count_text(self, text: str) -> int:
        return self._count(text)

    def count_messages(self, messages: Sequence[Message]) -> int:
        return self._TOKENS_AROUND_A_PROMPT + sum(
            self._TOKENS_AROUND_A_MESSAGE + self.count_text(message.content) for message in messages
        )

    def _estimate(self, text: str) -> int:
        text = encodable(text)
        # A tokenizer may spend a token on each byte of a rare character.
        return len(self._PIECE.findall(text)) + len(text.encode()) - len(text)


def _control_tokens(tokenizer: Any) -> set[str]:
    # Added tokens that are not marked special include tags such as <think>, but also plain words.
    return set(tokenizer.all_special_tokens) | {
        token.content
        for token in tokenizer.added_tokens_decoder.values()
        if token.special or looks_like_a_tag(token.content)
    }


def _cleaned(messages: Sequence[Message], clean: Callable[[str], str]) -> list[Message]:
    cleaned = ((message.role, clean(message.content)) for message in messages)
    return [Message(role, text if text.strip() else _NOTHING_SAID) for role, text in cleaned]


def _fold_system_text(messages: Sequence[Message]) -> Sequence[Message]:
    match messages:
        case [Message("system", rules), Message("user", words), *rest]:
            return [Message("user", f"{rules}\n\n{words}"), *rest]
        case [Message("system", rules), *rest]:
            return [Message("user", rules), *rest]
    return messages
