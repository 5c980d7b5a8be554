"""Take out of a text whatever a model could read as the end of a message or a new role."""

import re
from collections.abc import Iterable

# A remote server's tokenizer may not be ours, so the common families always go.
_PAIRED_TAGS = """
    s think thinking tool_call tool_calls tool_response tools function_calls seed:think
""".split()  # noqa: SIM905
_LONE_TAGS = """
    bos eos pad unk sop eop start_of_turn end_of_turn start_of_image end_of_image image_soft_token
    seed:bos seed:eos extra_id_0 extra_id_1
""".split()  # noqa: SIM905
_SQUARE_TAGS = """
    INST SYSTEM_PROMPT AVAILABLE_TOOLS TOOL_CALLS TOOL_RESULTS TOOL_CONTENT THINK ARGS CALL_ID
    IMG IMG_BREAK IMG_END gMASK
""".split()  # noqa: SIM905
_COMMON_TOKENS = frozenset(
    [f"<{slash}{tag}>" for tag in _PAIRED_TAGS for slash in ("", "/")]
    + [f"<{tag}>" for tag in _LONE_TAGS]
    + [f"[{slash}{tag}]" for tag in _SQUARE_TAGS for slash in ("", "/")]
    + ["<<SYS>>", "<</SYS>>"]
)
# <|im_end|>, Gemma's <|turn> and <turn|>, EXAONE's [|user|], and DeepSeek's full-width bars.
_BARRED = r"<[|\uff5c][^<>]{0,80}>|<[^<>]{0,80}[|\uff5c]>|\[\|\w{1,80}\|\]"
_TAG = re.compile(r"<[^<>\[\]\s]{1,80}>|\[[^<>\[\]\s]{1,80}\]")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MOST_PASSES = 8


def looks_like_a_tag(token: str) -> bool:
    return _TAG.fullmatch(token) is not None


def encodable(text: str) -> str:
    """JSON can carry half of a surrogate pair, which tokenizers and UTF-8 refuse."""
    return _SURROGATE.sub("\ufffd", text)


class ControlTokenFilter:
    def __init__(self, model_tokens: Iterable[str] = ()) -> None:
        tokens = _COMMON_TOKENS | {token for token in model_tokens if token.strip()}
        # Some tokenizers have thousands of tags: those are looked up, not tried one by one.
        self._tags = {token for token in tokens if looks_like_a_tag(token)}
        irregular = sorted(tokens - self._tags, key=len, reverse=True)
        self._others = re.compile("|".join([*map(re.escape, irregular), _BARRED]))
        self._first_characters = dict.fromkeys(ord(token[0]) for token in tokens)

    def clean(self, text: str) -> str:
        text = encodable(text)
        # Removing one token can join the halves of another.
        for _ in range(_MOST_PASSES):
            shorter = _TAG.sub(self._unless_control, self._others.sub("", text))
            if len(shorter) == len(text):
                return text
            text = shorter
        # Only an attack nests this deep, and peeling every layer would take quadratic time.
        return text.translate(self._first_characters)

    def _unless_control(self, tag: re.Match[str]) -> str:
        return "" if tag[0] in self._tags else tag[0]
