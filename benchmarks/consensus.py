"""Consensus and agreement on real votes: python -m benchmarks.consensus DATA_FOLDER."""

import argparse
import csv
import time
import timeit
import warnings
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from tagging.statistics import agreement
from tagging.statistics.consensus import SURE, Reliability, decide, fit
from tagging.statistics.votes import Answer, Ints, Votes, runs, spread
from tests.tagging.statistics import crowds

Truth = dict[int, Answer]

FILES = {"all": "votes.csv", "3": "votes-3.csv", "2": "votes-2.csv"}
THRESHOLDS = sorted({0.5, 0.6, 0.7, 0.8, 0.9, SURE})
SHUFFLES = 10
BATCHES = 5
SAMPLE = 0.1
SAMPLE_AT_LEAST = 30
CAP = 5


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def read(path: Path) -> tuple[Votes, Truth]:
    ids: dict[tuple[str, str], int] = {}

    def number(row: dict[str, str], column: str) -> int:
        return ids.setdefault((column, row[column]), len(ids) + 1)

    votes = Votes.from_rows(
        (number(row, "sku"), number(row, "tagger"), (number(row, "value"),)) for row in rows(path)
    )
    truth = rows(path.with_name("truth.csv")) if path.with_name("truth.csv").exists() else []
    return votes, {number(row, "sku"): (number(row, "value"),) for row in truth}


def accuracy(votes: Votes, reliability: Reliability, truth: Truth) -> float:
    decisions = decide(votes, reliability)
    answers = dict(zip(decisions.products.tolist(), decisions.answers, strict=True))
    return float(np.mean([answers[product] == true for product, true in truth.items()]))


def majority_accuracy(votes: Votes, truth: Truth) -> float:
    """A tie among k values counts 1/k if the true one is among them."""
    counts = np.zeros((votes.products.max() + 1, len(votes.sets)))
    np.add.at(counts, (votes.products, votes.labels), 1)
    leading = counts == counts.max(axis=1, keepdims=True)
    credit = leading / leading.sum(axis=1, keepdims=True)
    return float(credit[list(truth), [votes.sets.index(true) for true in truth.values()]].mean())


def peer(votes: Votes, truth: Truth) -> tuple[float, float]:
    import pandas as pd
    from crowdkit.aggregation import DawidSkene

    table = pd.DataFrame({"task": votes.products, "worker": votes.taggers, "label": votes.labels})
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        labels = DawidSkene().fit_predict(table)
    seconds = time.process_time() - start
    answers = labels.to_dict()
    return float(np.mean([votes.sets[answers[p]] == true for p, true in truth.items()])), seconds


def published(data: Path) -> None:
    for row in rows(data / "agreement" / "expected.csv"):
        votes, _ = read(data / "agreement" / row["file"])
        measured = agreement.measure(votes)
        ours = {
            "alpha_nominal": measured.alpha,
            "fleiss_kappa": measured.fleiss_kappa,
            "cohen_kappa": next(iter(agreement.pairwise([votes]).values())).kappa,
        }
        if row["measure"] in ours:
            check(f"{row['file']} {row['measure']}", ours[row["measure"]], row["value"])
    for row in rows(data / "crowd" / "alpha.csv"):
        votes, _ = read(data / "crowd" / row["set"] / FILES[row["votes"]])
        check(f"{row['set']} {row['votes']} alpha", agreement.measure(votes).alpha, row["alpha"])


def check(name: str, ours: float | None, expected: str) -> None:
    if ours is None or round(ours, len(expected.partition(".")[2])) != float(expected):
        raise SystemExit(f"{name}: {ours}, but {expected} was published")
    print(f"{name}: {expected} reproduced")


def folders(data: Path) -> list[Path]:
    return sorted(path.parent for path in (data / "crowd").glob("*/truth.csv"))


def compare(data: Path) -> None:
    live = find_spec("crowdkit") is not None
    recorded = {
        (row["set"], row["votes"]): (float(row["accuracy"]), float(row["seconds"]))
        for row in rows(data / "crowd" / "peers.csv")
        if row["method"] == "DawidSkene"
    }
    print("votes set         ours  majority  Dawid–Skene")
    our_time = peer_time = 0.0
    for name, file in FILES.items():
        scores = {}
        for folder in folders(data):
            votes, truth = read(folder / file)
            start = time.process_time()
            ours = accuracy(votes, fit(votes), truth)
            our_time += time.process_time() - start
            theirs, seconds = peer(votes, truth) if live else recorded[folder.name, name]
            peer_time += seconds
            scores[folder.name] = [ours, majority_accuracy(votes, truth), theirs]
        scores["mean"] = np.mean(list(scores.values()), axis=0).tolist()
        for label, figures in scores.items():
            print(f"{name:5} {label:8}", *(f"{figure:8.4f}" for figure in figures))
    if live:
        print(f"CPU: {our_time:.2f} s against {peer_time:.2f} s, {peer_time / our_time:.1f}×")
    else:
        print(f"CPU: {our_time:.2f} s. Without crowd-kit, its scores come from peers.csv.")


def shuffled(votes: Votes, rng: np.random.Generator) -> Votes:
    return votes.take(np.lexsort((rng.random(len(votes.products)), votes.products)))


def first(votes: Votes, most: int | Ints) -> Votes:
    starts, available = runs(votes.products)
    return votes.take(spread(starts, np.minimum(available, most))[1])


def redrawn(data: Path) -> None:
    """One draw of two votes is noisy on the small sets, so draw again. Needs crowd-kit."""
    sets = [read(folder / "votes.csv") for folder in folders(data)]
    scores = []
    for seed in range(SHUFFLES):
        drawn = [(first(shuffled(v, np.random.default_rng(seed)), 2), truth) for v, truth in sets]
        scores.append([[accuracy(v, fit(v), truth), peer(v, truth)[0]] for v, truth in drawn])
    ours, theirs = np.mean(scores, axis=1).T
    print(f"Two votes: ours {ours.mean():.4f}, Dawid–Skene {theirs.mean():.4f},", end=" ")
    print(f"ahead in {np.sum(ours > theirs)} of {SHUFFLES} draws")


def replay(votes: Votes, truth: Truth, seed: int, sure: float) -> tuple[float, float, float]:
    """Votes a product and accuracy when asking only in doubt, and a 3-vote majority's accuracy."""
    rng = np.random.default_rng(seed)
    votes = shuffled(votes, rng)
    starts, available = runs(votes.products)
    order = rng.permutation(len(starts))
    sampled = rng.permutation(len(starts)) < max(SAMPLE * len(starts), SAMPLE_AT_LEAST)
    asked = np.zeros(len(starts), dtype=np.int64)
    for batch in np.array_split(order, BATCHES):
        asked[batch] = np.minimum(1 + sampled[batch], available[batch])
        while True:
            seen = first(votes, asked)
            reliability = fit(seen)
            again = np.flatnonzero(asked)[decide(seen, reliability, sure).doubtful]
            again = again[asked[again] < np.minimum(available[again], CAP)]
            if not len(again):
                break
            asked[again] += 1
    three = first(votes, 3)
    return float(asked.mean()), accuracy(seen, reliability, truth), majority_accuracy(three, truth)


def curve(sets: dict[str, tuple[Votes, Truth]], shuffles: int, detail: bool) -> None:
    print("threshold  votes  accuracy  3-vote majority")
    for sure in THRESHOLDS:
        results = {
            name: np.mean([replay(*each, seed, sure) for seed in range(shuffles)], axis=0)
            for name, each in sets.items()
        }
        lines = {f"{sure:.2f}": np.mean(list(results.values()), axis=0)}
        for label, figures in (lines | results if detail and sure == SURE else lines).items():
            print(f"{label:9}", *(f"{figure:8.4f}" for figure in figures), flush=True)


def replayed(data: Path) -> None:
    curve({path.name: read(path / "votes.csv") for path in folders(data)}, SHUFFLES, detail=True)


def simulated(data: Path) -> None:
    made = {str(seed): crowds.crowd(seed, CAP) for seed in range(1000, 1080)}
    sets = {name: (votes, dict(enumerate(truth))) for name, (votes, truth) in made.items()}
    curve(sets, 1, detail=False)
    print("Share of single votes in doubt, with four taggers who are 93% right")
    for values, several in [(2, False), (6, False), (40, False), (6, True)]:
        shops = [
            crowds.shop(seed, [0.93] * 4, values=values, several=several) for seed in range(20)
        ]
        decided = [decide(votes, fit(votes)) for votes, _ in shops]
        single = np.concatenate([each.confidence[each.counts == 1] for each in decided])
        print(values, several, {sure: f"{np.mean(single < sure):.1%}" for sure in THRESHOLDS})


def coverage(data: Path) -> None:
    print("values several accuracy  coverage of alpha's interval at 10, 30 and 200 products")
    for values, several in [(2, False), (6, False), (6, True)]:
        for right in (0.7, 0.95):
            make = partial(
                crowds.shop, accuracy=[right] * 4, values=values, overlap=1, several=several
            )
            true = agreement.measure(make(0, products=40_000)[0]).alpha
            shares = []
            for products in (10, 30, 200):
                found = [agreement.measure(make(seed, products=products)[0]) for seed in range(400)]
                ends = np.array([(each.alpha_low, each.alpha_high) for each in found], dtype=float)
                low, high = ends[~np.isnan(ends[:, 0])].T
                shares.append(f"{np.mean((low <= true) & (true <= high)):.1%}")
            print(values, several, right, *shares)


def speed(data: Path) -> None:
    shapes = [(6, False)] * 11 + [(300, False), (8, True), (8, True), (40, True)]
    shops = [
        crowds.shop(seed, [0.85] * 20, 33_334, values, overlap=1, several=several)[0]
        for seed, (values, several) in enumerate(shapes)
    ]
    start = time.process_time()
    for votes in shops:
        for report in (agreement.measure, agreement.by_value, agreement.by_tagger):
            report(votes)
        agreement.confusions(votes)
    agreement.pairwise(shops)
    middle = time.process_time()
    learned = [fit(votes) for votes in shops]
    for votes, reliability in zip(shops, learned, strict=True):
        decide(votes, reliability)
    count, sets = sum(len(v.products) for v in shops), max(len(v.sets) for v in shops)
    print(f"{count:,} votes, up to {sets:,} distinct answers: agreement {middle - start:.2f} s,")
    print(f"fit and decide {time.process_time() - middle:.2f} s")
    for votes, reliability in (shops[0], learned[0]), (shops[-1], learned[-1]):
        names = {"decide": decide, "votes": votes, "reliability": reliability, "two": np.arange(2)}
        seconds = timeit.timeit("decide(votes.take(two), reliability)", number=1000, globals=names)
        print(f"one product, several={votes.several}: {seconds:.2f} ms")


def main() -> None:
    parts = [published, compare, replayed, redrawn, simulated, coverage, speed]
    by_name = {part.__name__: part for part in parts}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=by_name, default=list(by_name)[:3])
    arguments = parser.parse_args()
    for name in arguments.only:
        by_name[name](arguments.data)
        print()


if __name__ == "__main__":
    main()
