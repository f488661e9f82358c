"""What an experiment's figures mean, in words, for the page, the API and the command alike."""

from collections.abc import Sequence
from math import floor, log10
from typing import Any

from recommender.engine import trials
from recommender.engine.trials import FAILED, PASSED, Figures
from stylespace.core.plurals import count_of

_NOTHING: Figures = dict.fromkeys(["arms", "metrics", "effects", "notes"], ())
_NOTHING |= {"uneven": False, "outcome": "", "obstacle": ""}


def amount(value: float, error: float, sign: str = "+") -> str:
    """To the second digit of its error: further ones would be noise."""
    decimals = min(max(1 - floor(log10(error or abs(value) or 10)), 0), 6)
    return f"{value:{sign}z,.{decimals}f}".replace("-", "−")


def in_words(figures: Any, name: str = "") -> Any:
    """The same figures, where each estimate has also `said` and `range`."""
    if isinstance(figures, list):
        return [in_words(part) for part in figures]
    if not isinstance(figures, dict):
        return figures
    if "standard_error" not in figures:
        return {key: in_words(part, key) for key, part in figures.items()}
    error, sign = figures["standard_error"], "" if name == "mean" else "+"
    value, low, high = (amount(figures[key], error, sign) for key in ("value", "low", "high"))
    return figures | {"said": value, "range": f"{low} to {high}"}


def tests_in(report: Figures) -> list[Figures]:
    return [e["test"] | {"arm": e["arm"]} for e in report.get("effects", ()) if e["test"]]


def judged(report: Figures, tests: Sequence[Figures]) -> Figures:
    """`tests` are all the back-tests that bear on this index, the report's own among them."""
    failures = [_failure(test) for test in tests_in(report) if test["verdict"] == FAILED]
    standing = FAILED if failures else trials.standing(tests)
    if standing == FAILED and not failures:
        failures = [
            "The index failed its back-test on another experiment, where the observed outcome "
            "contradicted it. Do not rely on the expected effects here."
        ]
    counted = count_of(len(tests), "back-test")
    if standing == FAILED:
        why = "An observed outcome has contradicted the index."
    elif standing == PASSED:
        passed = sum(test["verdict"] == PASSED for test in tests)
        why = f"The index foretold what happened in {passed} of {counted}."
    elif tests:
        why = f"The index has had {counted}, with no effect clear enough to judge it by."
    else:
        why = "No long-term outcome is known yet to check the index against."
    verdict = {"validated": standing == PASSED, "why": why, "failures": failures}
    return _NOTHING | report | verdict | {"back_tests": list(tests)}


def _failure(test: Figures) -> str:
    predicted, observed = (
        "{said} ({range})".format(**in_words(test[key])) for key in ("predicted", "observed")
    )
    opposed = test["predicted"]["sign"] * test["observed"]["sign"] < 0
    return (
        f"The index failed its back-test for “{test['arm']}”: it predicted {predicted}, but the "
        f"observed outcome contradicts it at {observed}.{' It has the wrong sign.' * opposed} "
        "The short-term metrics miss part of what the change does, so go by the observed effect."
    )
