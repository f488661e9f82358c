"""The newest stages, with the products as they are right now. A row is a product id."""

import threading
from functools import cached_property, lru_cache
from zlib import crc32

import numpy as np
from django.db.models import QuerySet

from catalog.browsing import listing
from catalog.browsing.listing import padded
from catalog.mirrors import Columns, mirror
from catalog.models import Product
from catalog.signals import PRODUCTS
from recommender.comments.jobs import COUNTING
from recommender.engine.ranking.inputs import Catalogue
from recommender.engine.ranking.mentions import Mentions
from recommender.engine.ranking.ranker import Ranker
from recommender.engine.ranking.strategies import Strategy
from recommender.engine.similar import Similarity
from recommender.space import jobs, stages

_STAGES = (*jobs.SPACES, jobs.BEHAVIOUR, jobs.BLEND, jobs.BACKTEST, COUNTING)
_NONE = np.zeros(0, np.int64)
_NOWHERE = np.zeros((0, 1), np.float32)
_UNTAGGED: stages.Arrays = {"vectors": _NOWHERE, "starts": np.zeros(1, np.int64)}
_UNTAGGED |= dict.fromkeys(["features", "weights", "columns"], _NONE)


def _draw_lots(products: QuerySet[Product]) -> Columns:
    drawn = [(pk, crc32(sku.encode())) for pk, sku in products.values_list("pk", "sku")]
    return list(np.array(drawn, np.int64).reshape(-1, 2).T)


_drawn = mirror(PRODUCTS, Product.objects.all(), _draw_lots)


def _lots(size: int) -> np.ndarray:
    """By SKU, so that ties fall the same way in any shop that the products are imported into."""
    lots, (ids, drawn) = np.full(size, np.nan), _drawn()
    lots[ids[ids < size]] = drawn[ids < size] / 2**32
    return lots


class Snapshot:
    def __init__(self, files: tuple[str | None, ...]) -> None:
        loaded = {name: stages.load(name, file) for name, file in zip(_STAGES, files, strict=True)}
        style = loaded[jobs.STYLE] or _UNTAGGED
        text = loaded[jobs.TEXT] or {"vectors": _NOWHERE, "brands": _NONE}
        self._photos = loaded[jobs.PHOTO] or {"vectors": _NOWHERE, "colours": _NONE}
        self._behaviour, self._blend = loaded[jobs.BEHAVIOUR], loaded[jobs.BLEND]
        self.listing = shop = listing.current()  # After the stages, so that it is the longest.
        self.features, self.weights = style["features"], style["weights"]
        self.catalogue = Catalogue(
            style=padded(style["vectors"], shop.size),
            tags=stages.incidence(style, shop.size, len(self.features)),
            text=padded(text["vectors"], shop.size),
            price=np.where(shop.exists & (shop.cents > 0), shop.cents / 100, np.nan),
            category=shop.category,
            brand=padded(text["brands"], shop.size),
            listed=np.where(shop.listed != 0, shop.listed / 86_400, np.nan),
            offerable=shop.active,
            mentions=Mentions(**loaded[COUNTING] or {}),
            lots=_lots(shop.size),
        )
        self.auto: str = stages.figures(jobs.BACKTEST).get("auto", Strategy.TASTE_GRAPH)

    @cached_property
    def ranker(self) -> Ranker:
        return Ranker(self.catalogue, self._behaviour, self._blend)

    @cached_property
    def similarity(self) -> Similarity:
        behaviour, order = self.ranker.behaviour, self.catalogue.order
        pool = order[self.catalogue.offerable[order]]
        pool = pool[np.argsort(-behaviour.popularity[pool], kind="stable")]
        together = behaviour.tables["together"]
        return Similarity(self.catalogue, self.photos, pool, together, behaviour.fans)

    @cached_property
    def photos(self) -> np.ndarray:
        return padded(self._photos["vectors"], self.listing.size)

    @property
    def photo_colours(self) -> np.ndarray:
        """Each product's place in `colours.NAMES`, or -1."""
        return padded(self._photos["colours"], self.listing.size, -1)

    def vectors(self, by: str) -> np.ndarray:
        return {"tags": self.catalogue.style, "text": self.catalogue.text, "photo": self.photos}[by]

    @cached_property
    def feature_shares(self) -> np.ndarray:
        return np.asarray(self.catalogue.tags.sum(axis=0)) / max(self.listing.exists.sum(), 1)

    @cached_property
    def namesakes(self) -> np.ndarray:
        """For each product, how many have just its words, itself included."""
        text = self.catalogue.text
        keys = np.einsum("ij,j->i", text, np.random.default_rng(0).normal(size=text.shape[1]))
        _, groups, sizes = np.unique(keys, return_inverse=True, return_counts=True)
        return sizes[groups]

    @cached_property
    def views(self) -> np.ndarray:
        return padded(self._behaviour["views"] if self._behaviour else _NONE, self.listing.size)


@lru_cache(maxsize=1)
def _of(shop: listing.Listing, files: tuple[str | None, ...]) -> Snapshot:
    return Snapshot(files)


_loading = threading.Lock()  # Or each waiting request would load its own.


def current() -> Snapshot:
    files = tuple(map(stages.newest().get, _STAGES))
    with _loading:
        return _of(listing.current(), files)
