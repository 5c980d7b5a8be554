"""Hold the figures of the ticket evaluation against their targets."""

from collections.abc import Iterator, Mapping
from typing import Any

from base.tables import markdown_table

_MAKING_ROWS = {
    "requests": "Real requests",
    "found": "... that got a ticket",
    "right_type": "... of the right type",
    "tickets": "Tickets attempted",
    "well_formed": "... well-formed",
    "doubled": "... doubled",
    "needless": "... for no request",
    "wrong_unflagged": "... doubled, needless or mistyped, with no flag",
}
_AUC_TARGETS = {"summedits": 0.80, "inferes": 0.90}
_ENOUGH_ROWS = 100  # To say whether a target is met.


def render(results: Mapping[str, Any]) -> str:
    models = ", ".join(results["models"].values())
    parts = [f"{results['calls']} {results['split']} calls, model-labelled. Models: {models}."]
    if making := results.get("making"):
        rows = [[name, making["ours"][k], making["marker"][k]] for k, name in _MAKING_ROWS.items()]
        parts.append(markdown_table(["Count", "Ours", "Marker in the speech"], rows))
    rows = [
        [figure, target, measured, {True: "met", False: "MISSED", None: None}[met]]
        for figure, target, measured, met in _targets(results)
    ]
    parts.append(markdown_table(["Figure", "Target", "Measured", "Result"], rows))
    if "auc" not in results and "types" not in results:
        parts.append("The public sets were not measured: name their folder with --data.")
    return "\n\n".join(parts)


def _targets(results: Mapping[str, Any]) -> Iterator[tuple[str, str | None, str, bool | None]]:
    if ours := results.get("making", {}).get("ours"):
        whole = ours["well_formed"] / ours["tickets"] if ours["tickets"] else 1
        found = ours["found"] / ours["requests"] if ours["requests"] else 1
        yield "Tickets well-formed", "100%", f"{whole:.0%}", whole == 1
        yield "Tickets doubled", "none", str(ours["doubled"]), not ours["doubled"]
        yield "Real requests that get a ticket", "95%", f"{found:.1%}", found >= 0.95
    if checking := results.get("checking"):
        faulty, true = checking["faulty_flagged"], checking["true_flagged"]
        of_faulty, of_true = f"of {checking['faulty']}", f"of {checking['true']}"
        yield "Faulty tickets flagged", "95%", f"{faulty:.1%} {of_faulty}", faulty >= 0.95
        yield "True tickets flagged", "at most 15%", f"{true:.1%} {of_true}", true <= 0.15
    for name, row in results.get("auc", {}).items():
        auc, target = row["auc"], _AUC_TARGETS.get(name)
        measured = f"{auc:.3f} on {row['rows']} rows" if auc is not None else "too few rows"
        met = auc >= target if target and auc is not None and row["rows"] >= _ENOUGH_ROWS else None
        yield f"AUC on {name}", f"{target:.2f}" if target else None, measured, met
    if types := results.get("types"):
        measured = f"{types['mean']:.1%} (worst of {types['draws']} draws: {types['worst']:.1%})"
        yield "Request type on minds14", "90%", measured, types["mean"] >= 0.9
