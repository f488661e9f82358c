"""The surrogate index of Athey, Chetty, Imbens and Kang: long-term value from short-term signs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import scipy

Columns = Mapping[str, np.ndarray]
SPARE_ROWS = 3  # Beyond one for each column: the intercept, and two to measure the error by.
_EXACT = 1e-6  # The part of a column, as a share of its spread, that only rounding could leave.


class Unfit(ValueError):
    """No index can be learned. The message is for users."""


class Estimate(NamedTuple):
    """With its 95% interval, and the chance of one so far from zero if the truth were zero."""

    value: float
    standard_error: float
    low: float
    high: float
    chance: float

    @classmethod
    def of(cls, value: float, *variances: tuple[float, int]) -> "Estimate":
        """From independent variances and their degrees of freedom, after Satterthwaite."""
        total = sum(variance for variance, _ in variances)
        if not total:
            return cls(value, 0.0, value, value, float(not value))
        freedom = 1 / sum((variance / total) ** 2 / own for variance, own in variances)
        error = total**0.5
        half = error * float(scipy.special.stdtrit(freedom, 0.975))
        chance = 2 * float(scipy.special.stdtr(freedom, -abs(value) / error))
        return cls(value, error, value - half, value + half, chance)

    @property
    def sign(self) -> int:
        """0 unless it is clear of zero."""
        return (self.low > 0) - (self.high < 0)


def _noise(values: np.ndarray) -> tuple[float, int]:
    return float(values.var(ddof=1)) / len(values), len(values) - 1


def mean(values: np.ndarray) -> Estimate:
    return Estimate.of(float(values.mean()), _noise(values))


def difference(arm: np.ndarray, control: np.ndarray, *doubts: tuple[float, int]) -> Estimate:
    """Welch's, widened by any further variances."""
    return Estimate.of(float(arm.mean() - control.mean()), _noise(arm), _noise(control), *doubts)


@dataclass(frozen=True)
class Index:
    """Least squares on standardised columns, with the HC1 covariance of its slopes."""

    names: list[str]
    centre: np.ndarray
    scale: np.ndarray
    slopes: np.ndarray
    covariance: np.ndarray
    rows: int
    explained: float

    def effect(self, columns: Columns, arm: np.ndarray, control: np.ndarray) -> Estimate:
        """The mean prediction in the arm's rows, less that in the control's."""
        predicted, doubt = self._predict(columns, arm, control)
        return difference(predicted[arm], predicted[control], doubt)

    def miss(
        self, columns: Columns, outcome: np.ndarray, arm: np.ndarray, control: np.ndarray
    ) -> Estimate:
        """The observed effect less the predicted: what reached the outcome past the index."""
        predicted, doubt = self._predict(columns, arm, control)
        left = outcome - predicted
        # An outcome that the columns give exactly would otherwise be missed by its rounding.
        rounding = float(_EXACT * outcome[arm | control].std()) ** 2, self.rows
        return difference(left[arm], left[control], doubt, rounding)

    def _predict(
        self, columns: Columns, arm: np.ndarray, control: np.ndarray
    ) -> tuple[np.ndarray, tuple[float, int]]:
        """Also the variance that the slopes' own error adds to an effect (the delta method)."""
        table = (np.column_stack([columns[name] for name in self.names]) - self.centre) / self.scale
        shift = table[arm].mean(axis=0) - table[control].mean(axis=0)
        variance = max(float(shift @ self.covariance @ shift), 0)
        return table @ self.slopes, (variance, self.rows - len(self.names) - 1)


def redundant(columns: Columns) -> dict[str, str]:
    """The columns that add nothing to those before them, each with the cause."""
    causes = {name: "is the same in every row" for name, own in columns.items() if not np.ptp(own)}
    names = [name for name in columns if name not in causes]
    if not names:
        return causes
    # R has the columns' own geometry, in as many rows as there are columns.
    scores = [(columns[name] - columns[name].mean()) / columns[name].std() for name in names]
    small: Any = np.linalg.qr(np.column_stack(scores) / len(scores[0]) ** 0.5, mode="r")
    kept = [0]
    for at in range(1, len(names)):
        weights = np.linalg.lstsq(small[:, kept], small[:, at])[0]
        if np.linalg.norm(small[:, at] - small[:, kept] @ weights) > _EXACT:
            kept.append(at)
            continue
        parts = (f"“{names[k]}”" for k, w in zip(kept, weights, strict=True) if abs(w) > _EXACT)
        causes[names[at]] = f"is collinear: it follows exactly from {', '.join(parts)}"
    return causes


def learn(columns: Columns, outcome: np.ndarray) -> Index:
    rows, width = len(outcome), len(columns)
    if rows < width + SPARE_ROWS:
        raise Unfit(
            f"It has too few rows: {rows}, where these columns need at least "
            f"{width + SPARE_ROWS}, and hundreds to be of use."
        )
    if not np.ptp(outcome):
        raise Unfit("The outcome is the same in every row, so there is nothing to learn.")
    for name, cause in redundant(columns).items():
        raise Unfit(f"The column “{name}” {cause}. Leave it out.")
    table = np.column_stack(list(columns.values()))
    centre, scale = table.mean(axis=0), table.std(axis=0)
    table, centred = (table - centre) / scale, outcome - outcome.mean()
    inverse = np.linalg.pinv(table)
    slopes = inverse @ centred
    left = centred - table @ slopes
    pulls = inverse * left
    covariance = pulls @ pulls.T * rows / (rows - width - 1)
    explained = 1 - float(left @ left / (centred @ centred))
    return Index(list(columns), centre, scale, slopes, covariance, rows, explained)
