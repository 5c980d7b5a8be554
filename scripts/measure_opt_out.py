"""How many opt-outs take effect or are asked about, and how many of their look-alikes."""

import argparse
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from unittest.mock import patch

import numpy as np
from fit_hearing import EMBEDDERS, as_recognised, embed, vectors_to_fit

from agents.dialogue.conversation import Conversation
from agents.dialogue.hearing import Hunch, hunch_from_meaning, listening
from agents.dialogue.hearing.ear import objection_of
from agents.dialogue.hearing.fitting import (
    OptOutLine,
    fit,
    read_opt_out_examples,
    read_opt_out_lines,
)
from agents.dialogue.outbound.lines import OUTBOUND_LINES
from agents.dialogue.persona import Persona
from agents.dialogue.rules.outbound import OutboundRules
from agents.dialogue.rules.reply import Rule
from telemetry.trace import Utterance

_GREETINGS = {"es": "¿Tiene un momento?", "en": "Do you have a moment?"}
_RULES = OutboundRules(lambda: datetime(2025, 10, 21, 11, tzinfo=UTC))


def hear(line: OptOutLine, words: str, meaning: Hunch | None) -> str:
    """As a turn does: by the rules, and by meaning if they have not answered."""
    persona = Persona("", "", line.language, "", "", outbound=line.we_rang)
    said = [Utterance("agent", _GREETINGS[line.language])] if line.we_rang else []
    said.append(Utterance("user", words))
    call = Conversation(persona, transcript=said).awaiting_meaning()
    reply = _RULES.answer(call)
    cues = call.cues
    if not (reply or cues.danger or cues.wants_person or cues.asks_for_records):
        reply = _RULES.reconsider(Conversation(persona, transcript=said, meaning=meaning))
    if reply and reply.rule is Rule.OPT_OUT:
        return "taken"
    asks = reply and OUTBOUND_LINES[line.language].offer_opt_out in reply.text
    return "asked" if asks else "passed"


def cross_validate() -> tuple[list[OptOutLine], list[str]]:
    """The unusual examples, each with the ear's scores from the folds that left it out."""
    examples = read_opt_out_examples()
    texts, labels = list(examples), np.array(list(examples.values()))
    by_words, by_meaning = (
        {
            text: objection_of(scores, by_meaning=vectors is not None)
            for text, scores in zip(texts, fit(texts, labels, vectors).held_out_scores, strict=True)
        }
        for vectors in (None, vectors_to_fit(texts, EMBEDDERS[0]))
    )
    lines = [each for each in read_opt_out_lines() if each.group == "taught"]
    with patch.object(listening, "_objection_from_words", by_words.__getitem__):
        return lines, [hear(e, e.words, Hunch(objection=by_meaning[e.words])) for e in lines]


def report(name: str, lines: list[OptOutLine], heard: list[str], *, verbose: bool) -> None:
    print(name)
    for opts_out, kind in ((True, "opt-outs"), (False, "look-alikes")):
        own = [pair for pair in zip(lines, heard, strict=True) if pair[0].opts_out is opts_out]
        count = Counter(how for _, how in own)
        print(f"  {len(own)} {kind}: {count['taken']} taken, {count['asked']} asked about")
        for line, how in own if verbose else ():
            if how != ("taken" if opts_out else "passed"):
                print(f"    {how}: {line.words}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "lines",
        type=Path,
        nargs="?",
        help="under headings like [fresh es we_rang yes]; without it, the ear's own examples",
    )
    parser.add_argument("-v", "--verbose", action="store_true", help="list the misread lines")
    arguments = parser.parse_args()
    if arguments.lines is None:
        report("Cross-validated, with meaning", *cross_validate(), verbose=arguments.verbose)
        return
    try:
        lines = list(read_opt_out_lines(arguments.lines))
    except (OSError, ValueError) as error:
        parser.error(f"Cannot read {arguments.lines}: {error}")
    if not lines:
        parser.error(f"{arguments.lines} has no lines.")
    texts = [each.words for each in lines]
    bare = [as_recognised(text) for text in texts]
    vectors = dict(zip(texts + bare, embed(texts + bare, EMBEDDERS[0]), strict=True))
    for name, spoken, embedder in (
        ("Patterns and words, with no vector", texts, ""),
        ("With meaning", texts, EMBEDDERS[0]),
        ("With meaning, and no punctuation or accents", bare, EMBEDDERS[0]),
    ):
        heard = [
            hear(line, words, hunch_from_meaning(words, vectors[words], embedder))
            for line, words in zip(lines, spoken, strict=True)
        ]
        report(name, lines, heard, verbose=arguments.verbose)


if __name__ == "__main__":
    main()
