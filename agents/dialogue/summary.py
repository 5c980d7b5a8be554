"""Ask the model what the part of a call that is about to be cut was about."""

import logging
import re

from agents.dialogue.conversation import Conversation
from agents.dialogue.prompt import Prompt
from agents.dialogue.responder import Responder
from agents.engines.interface import EngineError, Message, Priority, Request
from base.language.text import one_line, storable

logger = logging.getLogger(__name__)

_LONGEST = 160
_SCHEMA = {
    "type": "object",
    "properties": {"summary": {"type": "string", "maxLength": _LONGEST}},
    "required": ["summary"],
    "additionalProperties": False,
}
_FIGURE = re.compile(r"\d+")


async def summarise(responder: Responder, conversation: Conversation, prompt: Prompt) -> str:
    """Empty if the model fails, or writes a figure that nobody said."""
    persona = conversation.persona
    # The call's own prefix, which the engine has cached, so only the instruction is new.
    messages = [*prompt.settled, Message("user", persona.wording.summarise)]
    request = Request(messages, _LONGEST, Priority.AHEAD, cache_salt=persona.slug)
    try:
        answer = await responder.engine.generate_json(request, _SCHEMA)
    except EngineError as error:
        logger.warning("The model could not summarise a call: %s", error)
        return ""
    summary = one_line(storable(answer["summary"]))
    said = {figure for message in prompt.settled for figure in _FIGURE.findall(message.content)}
    return summary if said.issuperset(_FIGURE.findall(summary)) else ""
