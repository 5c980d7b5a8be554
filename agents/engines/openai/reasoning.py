"""Keep a reasoning model's thoughts from being spoken."""

_OPENING, _CLOSING = "<think>", "</think>"


class ReasoningFilter:
    """Drops a leading <think> block from a stream of text, however the stream is cut up."""

    def __init__(self) -> None:
        self._held = ""
        self._thinking = False
        self._answering = False

    def feed(self, text: str) -> str:
        if self._answering:
            return text
        self._held += text
        if not self._thinking and self._held.lstrip().startswith(_OPENING):
            self._thinking = True
        if self._thinking:
            _, closed, after = self._held.partition(_CLOSING)
            if not closed:
                self._held = self._held[-len(_CLOSING) :]
                return ""
            self._thinking, self._held = False, ""
            return self.feed(after)
        if _OPENING.startswith(self._held.lstrip()):
            return ""
        self._answering = True
        return self._held.lstrip()
