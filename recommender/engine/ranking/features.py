"""What the blend knows about a product, a member, and the two together."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
import scipy

from recommender.engine.ranking.behaviour import Behaviour
from recommender.engine.ranking.inputs import Catalogue
from recommender.engine.ranking.likeness import cosines
from recommender.engine.ranking.profiles import Profiles

AUDIENCE = [0, 6, 7]  # Of the traits: novelty, its members' breadth, and their loyalty.
TEXT_REACH = 50
BROAD_TASTES = (6, 16)  # Leading factors: in a small shop the later ones are mostly noise.
RECENT_PIECES = 6  # About how many pieces a recent profile rests on.
ECHOED = 48  # Her weightiest pieces; the work for each candidate grows with this.
TYPICAL_LINKS = 1_000  # Brings a link's share to about 1, where the logarithm starts to bend.


class Features:
    """Only similarities and counts, so a blend outlives the coordinates it was learned on."""

    def __init__(
        self, catalogue: Catalogue, behaviour: Behaviour, themes: np.ndarray | None = None
    ) -> None:
        self.catalogue, self.behaviour = catalogue, behaviour
        self.tastes = _unit(behaviour.taste)
        self.tags = scipy.sparse.csr_array(catalogue.tags, dtype=np.float32)
        known = (behaviour.counts[:, 4] > 0).astype(np.float32)
        self.known = max(known.sum(), 1)
        self.tag_shares = (known @ self.tags + 1) / (self.known + 1)
        self.tag_counts = np.diff(self.tags.indptr).clip(1).astype(np.float32)
        priced = catalogue.price > 0
        logs = np.log(np.where(priced, catalogue.price, 1))
        usual = (logs * known).sum() / max((priced * known).sum(), 1)
        self.priced = priced.astype(np.float32)
        self.price = ((logs - usual) * priced).astype(np.float32)
        means = behaviour.counts.sum(axis=0) / self.known
        self.demand = np.log(0.1 + behaviour.counts / np.maximum(means, 1e-9))
        taken = behaviour.counts[:, 4] / max(behaviour.counts[:, 4].sum(), 1e-9)
        self.groups = [
            (codes, _usual_shares(codes, taken)) for codes in (catalogue.category, catalogue.brand)
        ]
        said = [] if themes is None else [catalogue.mentions.shares(themes, len(catalogue))]
        self.products = np.hstack([self._products(), self._kin(known), *said])
        # She may keep to her own level of price, fame, novelty and audience.
        self.levels = np.column_stack(
            [self.price, self.demand[:, 4], behaviour.traits[:, AUDIENCE]]
        )

    def _products(self) -> np.ndarray:
        behaviour = self.behaviour
        coming, past, gone, ever = behaviour.seasons.T
        pairs = [(coming, past), (gone, ever), (behaviour.counts[:, 1], behaviour.counts[:, 3])]
        lifts = [lift for part, whole in pairs for lift in self._lifts(part, whole)]
        age = np.nan_to_num(behaviour.now - self.catalogue.listed, nan=np.inf).clip(0)
        listing = 1 / (1 + age / behaviour.pace)
        columns = [self.demand, behaviour.traits, *lifts, self.price, listing]
        return np.column_stack(columns).astype(np.float32)

    def _kin(self, known: np.ndarray) -> np.ndarray:
        """How products with its tags, brand or words do: most of what is known of a new one."""
        behaviour, text = self.behaviour, self.catalogue.text
        own = np.column_stack([self.demand[:, [1, 3]], behaviour.traits[:, AUDIENCE]])
        own = (own - known @ own / self.known) * known[:, None]
        branded = np.flatnonzero(self.catalogue.brand)
        codes = np.unique(self.catalogue.brand[branded], return_inverse=True)[1]
        shape = (len(known), codes.max(initial=0) + 1)
        brands = scipy.sparse.csr_array((np.ones(len(codes)), (branded, codes)), shape)
        means = [has @ (has.T @ own / (known @ has + 5)[:, None]) for has in (self.tags, brands)]
        worded = text[known > 0]
        ridge = worded.T @ worded + 2 * np.eye(text.shape[1])
        by_text = text @ np.linalg.solve(ridge, text.T @ own).astype(np.float32)
        return np.hstack([means[0] / self.tag_counts[:, None], means[1], by_text], dtype=np.float32)

    def _lifts(self, part: np.ndarray, whole: np.ndarray) -> list[np.ndarray]:
        """How far `part` exceeds its usual share of `whole`: for it, its tags and its words."""
        expected = whole * (part.sum() / max(whole.sum(), 1e-9))
        own = np.log((part + 3) / (expected + 3))
        by_tag = np.log((part @ self.tags + 10) / (expected @ self.tags + 10))
        text, weights = self.catalogue.text, np.sqrt(expected + part)
        by_text = text @ ((own * weights) @ text / (weights.sum() / TEXT_REACH + 1))
        return [own, self.tags @ by_tag / self.tag_counts, by_text]

    def signals(self, profiles: Profiles) -> list[np.ndarray]:
        """Members × products: the scores that are cheap enough to have for every product."""
        behaviour, catalogue = self.behaviour, self.catalogue
        both = scipy.sparse.vstack([profiles.lasting, profiles.recent], format="csr")
        found = []
        for table in behaviour.tables.values():
            scores = both @ table
            scores.data = np.log1p(TYPICAL_LINKS * scores.data)
            found.append(scores.toarray())
        taste = _unit(both @ behaviour.taste)
        found.append(taste @ self.tastes.T)
        found.append(np.arcsinh(10 * taste @ behaviour.ahead.T))
        found += [both @ vectors @ vectors.T for vectors in (catalogue.style, catalogue.text)]
        halves = [half for pair in found for half in np.split(pair, 2)]
        return [*halves, self._tag_affinity(profiles)]

    def _tag_affinity(self, profiles: Profiles) -> np.ndarray:
        counts = (profiles.lasting @ self.tags).toarray() * profiles.breadth[:, None]
        lift = (counts / self.tag_shares + 5) / (profiles.breadth[:, None] + 5)
        return (self.tags @ np.log(lift).astype(np.float32).T).T / self.tag_counts

    def pairs(self, profiles: Profiles, signals: list[np.ndarray], rows: np.ndarray) -> np.ndarray:
        """Members × rows × features. The products' own come first, then the signals."""
        catalogue, each = self.catalogue, np.arange(profiles.size)[:, None]
        columns = [signal[each, rows] for signal in signals]
        for vectors in (catalogue.style, catalogue.text):
            near = cosines(vectors, np.hstack([profiles.seeds, profiles.dislikes]), rows)
            seeds, dislikes = np.split(near.clip(0), [profiles.seeds.shape[1]], axis=1)
            columns += [seeds.max(axis=1), dislikes.max(axis=1)]
        columns += self._loyalties(profiles, rows)
        columns += self._broad_tastes(profiles, rows)
        columns += _echoes(catalogue.text, profiles, rows)
        columns.append(profiles.recent.toarray()[each, rows] ** 0.25)  # She has looked at it.
        own = profiles.lasting @ self.levels
        informed = (profiles.breadth > 0)[:, None]
        for level, hers in zip(self.levels.T, own.T, strict=True):
            columns += [np.abs(level[rows] - hers[:, None]) * informed, level[rows] * hers[:, None]]
        history = [profiles.breadth, profiles.activity, profiles.absence, profiles.tenure]
        member = np.column_stack([np.log1p(history).T, own, informed]).astype(np.float32)
        member = np.broadcast_to(member[:, None], (*rows.shape, member.shape[1]))
        together = np.array(columns, np.float32).transpose(1, 2, 0)
        return np.concatenate([self.products[rows], together, member], axis=2)

    def _loyalties(self, profiles: Profiles, rows: np.ndarray) -> list[np.ndarray]:
        """Her pieces of its category and of its brand, against what chance would give her."""
        lasting = profiles.breadth[:, None]
        spans = [(profiles.lasting, lasting), (profiles.recent, lasting.clip(max=RECENT_PIECES))]
        return [
            np.log((_shares(profile, codes, rows) * pieces + 1) / (usual[rows] * pieces + 1))
            for codes, usual in self.groups
            for profile, pieces in spans
        ]

    def _broad_tastes(self, profiles: Profiles, rows: np.ndarray) -> list[np.ndarray]:
        """The low-rank scores again, from the leading factors alone."""
        hers, columns = profiles.lasting @ self.behaviour.taste, []
        for factors in BROAD_TASTES:
            own = _unit(hers[:, :factors])[:, :, None]
            taste, ahead = (
                self.behaviour.taste[rows, :factors],
                self.behaviour.ahead[rows, :factors],
            )
            columns += [(_unit(taste) @ own)[:, :, 0], np.arcsinh(10 * ahead @ own)[:, :, 0]]
        return columns


def _echoes(text: np.ndarray, profiles: Profiles, rows: np.ndarray) -> list[np.ndarray]:
    """How much of her taste is in nearly the same words, which a mean of vectors blurs away."""
    lasting = profiles.lasting
    pieces = np.full((profiles.size, np.diff(lasting.indptr).clip(1, ECHOED).max()), -1)
    for member, (start, end) in enumerate(pairwise(lasting.indptr.tolist())):
        best = start + np.argsort(-lasting.data[start:end], kind="stable")[:ECHOED]
        pieces[member, : len(best)] = lasting.indices[best]
    near = np.square(np.square(cosines(text, pieces, rows).clip(0)))
    columns = []
    for profile in (lasting, profiles.recent):
        weights = np.take_along_axis(profile.toarray(), pieces, axis=1) * (pieces >= 0)
        weights /= weights.sum(axis=1, keepdims=True).clip(1e-9)
        columns.append(np.log(0.002 + weights[:, None] @ near)[:, 0])
    return columns


def _usual_shares(codes: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """For each product, the share of the shop's demand that its code has; 0 without a code."""
    groups = np.unique(codes, return_inverse=True)[1]
    return np.bincount(groups, taken)[groups] * (codes != 0)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.sqrt(np.einsum("...j,...j->...", vectors, vectors))[..., None] + 1e-4)


def _shares(profile: scipy.sparse.csr_array, codes: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """How much of each member's profile has the same code as each of her rows."""
    cells = profile.tocoo()
    present, columns = np.unique(np.append(codes[cells.col], 0), return_inverse=True)
    totals = np.zeros((len(rows), len(present)), np.float32)
    np.add.at(totals, (cells.row, columns[:-1]), cells.data)
    wanted = codes[rows]
    at = np.searchsorted(present, wanted).clip(max=len(present) - 1)
    return np.take_along_axis(totals, at, axis=1) * ((present[at] == wanted) & (wanted != 0))
