import io
from dataclasses import replace

import numpy as np
import pytest

from recommender.engine.history import Kind, read_history
from recommender.engine.ranking import (
    Events,
    Ranker,
    Reason,
    Strategy,
    learn_behaviour,
    learn_blend,
)
from tests.recommender.engine.ranking.shops import catalogue, circles, events, untagged

MEMBERS = np.arange(30)
every_strategy = pytest.mark.parametrize("strategy", Strategy)


@pytest.fixture(scope="module")
def shop():
    products, history = circles()
    return products, history, learn_behaviour(history, 300), learn_blend(products, history)


@every_strategy
def test_lists_are_full_ordered_and_hold_only_what_she_may_have(shop, strategy):
    products, history, *stages = shop
    offerable = np.arange(300) % 3 > 0
    allowed = np.random.default_rng(0).random((30, 300)) < 0.7
    ranker = Ranker(replace(products, offerable=offerable), *stages)
    lists = ranker.recommend(history, MEMBERS, strategy, allowed=allowed)
    assert (np.diff(lists.scores) <= 0).all()
    for member, rows in enumerate(lists.rows):
        hers = history[history.members == member]
        barred = read_history(zip(hers.products, hers.kinds, strict=True)).barred
        assert len(set(rows) - barred - {-1}) == 40
        assert (offerable & allowed[member])[rows].all()


@every_strategy
def test_a_list_is_short_only_when_few_are_allowed(shop, strategy):
    allowed = np.arange(300) < np.array([[3], [0]])
    lists = Ranker(shop[0], *shop[2:]).recommend(events(), [1, 2], strategy, 4, allowed=allowed)
    assert np.sort(lists.rows).tolist() == [[-1, 0, 1, 2], [-1] * 4]
    assert np.isfinite(lists.scores).all()


@every_strategy
def test_she_gets_the_same_list_alone_and_in_a_batch(shop, strategy):
    products, history, *stages = shop
    ranker = Ranker(products, *stages)
    together = ranker.recommend(history, MEMBERS, strategy)
    for member in (0, 7, 29):
        alone = ranker.recommend(history[history.members == member], [member], strategy)
        for one, many in zip(alone, together, strict=True):
            np.testing.assert_allclose(one[0], many[member], atol=1e-4)


@every_strategy
def test_reasons_are_borne_out_by_tags_and_events(shop, strategy):
    products, history, *stages = shop
    lists = Ranker(products, *stages).recommend(history, MEMBERS, strategy)
    tags, fans = products.tags.toarray(), np.zeros((300, 200), bool)
    good = history[history.kinds != Kind.DISLIKED]
    fans[good.products, good.members] = True
    by_tags = lists.reasons == Reason.SIMILAR_TAGS
    by_members = np.isin(lists.reasons, [Reason.SAME_MEMBERS, Reason.SEVERAL_SEEDS])
    assert (tags[lists.rows] * tags[lists.seeds]).any(axis=2)[by_tags].all()
    assert (fans[lists.rows] & fans[lists.seeds]).any(axis=2)[by_members].all()
    assert ((lists.seeds >= 0) == (by_tags | by_members)).all()
    assert fans[lists.seeds, MEMBERS[:, None]][lists.seeds >= 0].all()


@every_strategy
def test_adventure_leads_out_of_her_circle(shop, strategy):
    products, history, *stages = shop
    ranker = Ranker(products, *stages)
    safe, bold = (ranker.recommend(history, MEMBERS, strategy, 20, at).rows for at in (0, 1))
    likeness = products.style @ products.style.T
    hers = [history.products[history.members == member] for member in MEMBERS]

    def familiarity(lists):
        return np.mean([likeness[own][:, lists[at]].max(axis=0) for at, own in enumerate(hers)])

    assert familiarity(bold) < familiarity(safe)


@every_strategy
@pytest.mark.parametrize("products", [untagged(0), catalogue([[0]]), untagged(50)], ids=len)
def test_bare_shops_get_what_there_is(shop, strategy, products):
    assert learn_blend(products, events()) == {}
    for behaviour in (None, learn_behaviour(events(), len(products))):
        lists = Ranker(products, behaviour, shop[3]).recommend(events(), ["ann"], strategy)
        assert (lists.rows >= 0).sum() == min(len(products), 40)


def test_the_blend_finds_the_circle_of_a_member_it_has_never_met(shop):
    hers = events(("ann", 13, Kind.LOVED, -5), ("ann", 23, Kind.LIKED, -6))
    lists = Ranker(shop[0], *shop[2:]).recommend(hers, ["ann"], "blend", 20)
    assert (lists.rows % 10 == 3).mean() > 0.9


def test_stages_survive_storage_new_products_and_other_coordinates(shop):
    products, history, *stages = shop
    before = Ranker(products, *stages).recommend(history, MEMBERS, "blend")
    stored = []
    for stage in stages:
        np.savez(file := io.BytesIO(), **stage)
        stored.append(dict(np.load(io.BytesIO(file.getvalue()), allow_pickle=False)))
    grown = circles(products=320)[0]
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(products.style.shape[1],) * 2))[0]
    style = np.pad(products.style @ turn, ((0, 20), (0, 0))).astype(np.float32)
    grown = replace(grown, style=style, offerable=np.arange(320) < 300)
    after = Ranker(grown, *stored).recommend(history, MEMBERS, "blend")
    assert (before.rows[:, :10] == after.rows[:, :10]).mean() > 0.98


@pytest.mark.parametrize("bad", [{"strategy": "psychic"}, {"strategy": "blend", "adventure": 2}])
def test_bad_settings_are_refused(bad):
    with pytest.raises(ValueError):
        Ranker(untagged(3)).recommend(events(), [0], **bad)


def test_the_blend_keeps_a_place_for_a_personal_find_among_best_sellers():
    random = np.random.default_rng(0)
    who, rare = random.integers(300, size=4_000), random.random(4_000) < 0.1
    rows = np.where(rare, 100 + random.integers(30, size=4_000) * 10 + who % 10, 0)
    rows += random.integers(100, size=4_000) * ~rare
    history = Events(who, rows, np.full(4_000, Kind.LIKED), np.linspace(0, 300, 4_000))
    products = catalogue([[row % 10] if row >= 100 else [] for row in range(400)])
    ranker = Ranker(products, learn_behaviour(history, 400), learn_blend(products, history))
    members = np.unique(who[rare])
    lists = ranker.recommend(history, members, "blend").rows
    assert ((lists >= 100) & (lists % 10 == members[:, None] % 10)).any(axis=1).mean() > 0.8


@every_strategy
def test_her_preferences_are_shares_of_the_shop_and_agree_with_her_list(shop, strategy):
    products, history, *stages = shop
    ranker = Ranker(products, *stages)
    shares = ranker.preferences(history, 7, strategy, np.arange(300))
    assert shares.mean() == pytest.approx(0.5, abs=0.05)
    assert np.median(shares[ranker.recommend(history, [7], strategy, 5).rows[0]]) > 0.85
