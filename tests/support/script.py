"""What a scripted model says, and what it was asked."""

import threading
from dataclasses import dataclass, field


class Hold(threading.Event):
    """In an answer: nothing more comes until the test sets it."""


class Crash:
    """In an answer: the model fails here."""


class Truncated:
    """In an answer: max_tokens is reached here."""


@dataclass
class Asked:
    messages: list[dict]
    kind: str  # stream, prefill or json
    aborted: bool = False
    over: bool = False
    priority: int | None = None
    cache_salt: str = ""

    @property
    def text(self):
        return "\n".join(message["content"] for message in self.messages)


@dataclass
class Script:
    """An answer is chosen by the words that the prompt ends with, so calls can share a script."""

    answers: dict = field(default_factory=dict)
    extract: object = lambda text: {"requests": []}
    summary: object = "Pregunta por las cuotas."
    prefills_held: Hold | None = None
    json_held: Hold | None = None
    asked: list[Asked] = field(default_factory=list)

    DEFAULT = "Con mucho gusto."

    def note(self, messages, kind):
        self.asked.append(asked := Asked(messages, kind))
        return asked

    def pieces(self, asked):
        matches = (a for words, a in list(self.answers.items()) if asked.text.endswith(words))
        return next(matches, [self.DEFAULT])

    def json_for(self, asked, schema):
        if "summary" in schema["properties"]:
            return Crash if self.summary is Crash else {"summary": self.summary}
        if "requests" not in schema["properties"]:
            return {"ready": True}
        if (answer := self.extract(asked.text)) is Crash:
            return Crash
        # Which facts are asked for depends on the call, so a script gives only those that it wants.
        blank = dict.fromkeys(schema["properties"]["requests"]["items"]["required"], "")
        return {"requests": [blank | request for request in answer["requests"]]}

    def prefills(self):
        return [asked for asked in self.asked if asked.kind == "prefill"]

    def streams(self, words=""):
        return [a for a in self.asked if a.kind == "stream" and a.text.endswith(words)]
