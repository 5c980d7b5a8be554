"""Fit the second ear's weights to agents/dialogue/hearing/examples, and print its cross-validation.

With no argument it fits every ear that is shipped, which takes a few minutes.
"""

import argparse

import numpy as np

from agents.dialogue.cues import Danger
from agents.dialogue.hearing.ear import (
    LABELS,
    OPT_OUT_WEIGHTS,
    WEIGHTS,
    Floats,
    Matter,
    Objection,
    hunch_of,
    objection_of,
    weights_for,
)
from agents.dialogue.hearing.fitting import (
    Fit,
    digest_of,
    fit,
    read_examples,
    read_opt_out_examples,
)
from base.language.text import bare_words, folded

EMBEDDERS = (
    "ibm-granite/granite-embedding-97m-multilingual-r2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
)


def as_recognised(line: str) -> str:
    """With no capitals, accents or punctuation."""
    return folded(bare_words(line.replace("'", "")))


def embed(texts: list[str], embedder: str) -> Floats:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(embedder, device="cpu", model_kwargs={"dtype": "float32"})
    return np.asarray(model.encode_query(texts, normalize_embeddings=True), np.float32)


def vectors_to_fit(texts: list[str], embedder: str) -> Floats:
    """Midway between the two ways in which a line may arrive."""
    both = embed([*texts, *map(as_recognised, texts)], embedder)
    midway: Floats = both.reshape(2, len(texts), -1).mean(axis=0)
    return midway


def report(fitted: Fit, labels: list[int]) -> None:
    by_meaning = bool(fitted.ear.centre.size)
    hunches = [hunch_of(scores, by_meaning=by_meaning) for scores in fitted.held_out_scores]
    truth = np.array(["danger" if LABELS[at] in list(Danger) else LABELS[at] for at in labels])
    for matter in Matter:
        suspected = np.array([each.matter is matter for each in hunches])
        sure = suspected & [each.sure for each in hunches]
        own, ordinary = truth == matter.value, truth == "none"
        print(
            f"  {matter:<8} sure of {sure[own].mean():.0%} and suspects {suspected[own].mean():.0%}"
            f"; of the ordinary, {sure[ordinary].mean():.1%} and {suspected[ordinary].mean():.1%}"
        )


def report_opt_outs(fitted: Fit, labels: list[int]) -> None:
    by_meaning = bool(fitted.ear.centre.size)
    heard = np.array([objection_of(each, by_meaning=by_meaning) for each in fitted.held_out_scores])
    sure, suspected, own = heard == Objection.SURE, heard != Objection.NONE, np.array(labels) == 1
    print(
        f"  opt-out  sure of {sure[own].mean():.0%} and suspects {suspected[own].mean():.0%}"
        f"; of the rest, {sure[~own].mean():.1%} and {suspected[~own].mean():.1%}"
    )


EARS = {
    "cues": (read_examples, WEIGHTS, report),
    "opt-out": (read_opt_out_examples, OPT_OUT_WEIGHTS, report_opt_outs),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("embedders", nargs="*", default=EMBEDDERS, help="hub names or folders")
    parser.add_argument("--only", choices=EARS, help="leave the other's weights as they are")
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else EARS:
        read, folder, print_report = EARS[name]
        examples = read()
        texts, labels = list(examples), list(examples.values())
        for embedder in ("", *arguments.embedders):
            vectors = vectors_to_fit(texts, embedder) if embedder else None
            fitted = fit(texts, np.array(labels), vectors)
            fitted.ear.save(weights_for(embedder, folder), digest_of(examples))
            print(embedder or "Words alone")
            print_report(fitted, labels)


if __name__ == "__main__":
    main()
