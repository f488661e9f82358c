"""Finds the pieces that a word of a request note names, by their titles."""

from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache, partial

import numpy as np
from django.db.models import Q

from catalog import phrases
from catalog.browsing import searching
from catalog.browsing.listing import Listing
from catalog.models import Product
from catalog.phrases import Meaning, Phrases
from stylespace.core import bulk
from stylespace.core.names import words

_NOT_ASCII = "[^ -~]"

Named = tuple[np.ndarray, np.ndarray]  # Masks of the pieces: by their titles, and by free tags.


def most(shop: Listing) -> float:
    """A word or a free tag that is on more pieces than this tells none of them apart."""
    return max(shop.exists.sum() / 2, 1)


@lru_cache(maxsize=1)
def finder(
    known: Phrases, shop: Listing, products_stamp: str
) -> Callable[[str, tuple[Meaning, ...]], Named]:
    """What it has found outlasts changes of tags, which come all day."""
    return lru_cache(maxsize=500)(partial(_saying, known, shop))


def _saying(known: Phrases, shop: Listing, stem: str, meanings: tuple[Meaning, ...]) -> Named:
    """The pieces whose title or free tags have this word, in this sense."""
    start = stem.removesuffix("y") or stem  # As in “butterflies”.
    ids = searching.current().products_with(start).tolist()
    few = len(ids) <= bulk.CHUNK
    rows = Product.objects.filter(Q(pk__in=ids) if few else Q(search__contains=start))
    # A stem has no accents, and the database cannot look past them.
    titled = Q(title__icontains=start) | Q(title__regex=_NOT_ASCII)
    keyed = Q(keywords__key__contains=start) | Q(keywords__key__regex=_NOT_ASCII)
    titles = rows.filter(titled).values_list("pk", "title")
    keywords = rows.filter(keyed).values_list("pk", "keywords__name")
    # Shops put the same search-engine words, such as “gold jewelry”, on nearly everything.
    uses, limit = Counter(name for _, name in keywords), most(shop)

    @cache
    def says_so(text: str) -> bool:
        return start in " ".join(words(text)) and any(
            not m.denied and (set(m.meanings) & set(meanings) or phrases.stem(m.words) == stem)
            for m in known.find(text, every_word=not meanings)
        )

    by_title = [pk for pk, title in titles if says_so(title)]
    by_keyword = [pk for pk, name in keywords if uses[name] <= limit and says_so(name)]
    return shop.among(np.array(by_title, np.int64)), shop.among(np.array(by_keyword, np.int64))
