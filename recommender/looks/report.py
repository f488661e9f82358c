"""How well the matches did on sets that they were not learned from."""

from typing import Any

from recommender.looks.matches import ENOUGH, FALLBACK
from recommender.looks.ready import LOOKS
from recommender.space import stages
from stylespace.core.plurals import count_of

FEW = 100  # Pairs.
CLEARLY = 0.02
TITLES = {
    "learned": "What was learned",
    "closeness": "Style and colour closeness",
    "popularity": "The most used pieces",
}
_NOTHING: dict[str, Any] = dict.fromkeys(["learned", "worth", "pairs", "compared", "agreed"], 0)
_NOTHING |= dict.fromkeys(["methods", "distances", "sources"], ())


def current() -> dict[str, Any]:
    figures = stages.figures(LOOKS)
    report = _NOTHING | figures | figures.get("report", {})
    report["methods"] = [own | {"title": TITLES[own["name"]]} for own in report["methods"]]
    return report | {"verdict": _verdict(report)}


def _verdict(report: dict[str, Any]) -> str:
    if not report["learned"]:
        return (
            f"{FALLBACK} Learning starts at {ENOUGH} outfits, "
            f"and the shop's outfits, boxes and lists count as {report['worth']}."
        )
    if report["pairs"] < FEW:
        held = count_of(report["pairs"], "new pair")
        return f"Only {held} could be held out, which is too few to judge by."
    ours, *others = (method["accuracy"] for method in report["methods"])
    ahead = ours > max(others) + CLEARLY
    how = "better than closeness and" if ahead else "no better than closeness or"
    return f"What was learned does {how} popularity, on {report['pairs']:,} pairs new to it."
