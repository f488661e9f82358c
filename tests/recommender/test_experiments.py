from collections import Counter
from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone
from playwright.sync_api import expect

from catalog.taxonomy import index
from recommender.boxes import drafting, suggesting
from recommender.candidates.lists import candidates_for
from recommender.engine.history import Kind
from recommender.experiments import assigning, reporting
from recommender.experiments.models import Arm, Assignment, Experiment
from recommender.members import events, profiles
from recommender.models import Member, Showing
from stylespace.core.errors import Refused
from stylespace.core.jobs.running import finish_owed
from stylespace.demo import experiments as made_up
from tests.helpers import Api
from tests.recommender.conftest import member, product

ARMS = [Arm("popular"), Arm("random-walk", 0.5)]


def crowd(count):
    return Member.objects.bulk_create(Member(code=f"c{n}") for n in range(count))


def test_members_are_split_evenly_stay_put_and_are_in_one_experiment_at_most(db):
    members = crowd(1_000)
    first, second = assigning.start("a", ARMS, 60), assigning.start("b", ARMS[::-1], 40)
    held = assigning.arms_of(members)
    assert 400 < Counter(held.values())[ARMS[0]] < 600
    assert Assignment.objects.count() == len(held) == 1_000
    with pytest.raises(Refused, match="Only 0%"):
        assigning.start("c", ARMS, 1)
    late = Member.objects.create(code="late")
    assert assigning.arms_of([late]) == assigning.arms_of([late]) != {}
    assert late.assignments.get().at > second.started_at
    assigning.end(first)
    still = assigning.arms_of(members)
    assert still.items() < held.items() and Assignment.objects.count() == 1_001


def test_her_arm_holds_wherever_her_list_is_made(shelf, admin):
    form = {"name": "Walks", "share": 100, "outcome": "spent", "short_days": 30, "long_days": 365}
    form |= {"strategy0": "popular", "strategy1": "random-walk", "adventure1": "0.5"}
    assert "Walks" in admin.post("/insights/experiments/new/", form, follow=True).text
    Assignment.objects.update(arm=1)
    assert "In an experiment" in admin.get(f"{member().get_absolute_url()}?strategy=popular").text
    Api("storefront")("get", "members/m/recommendations/", strategy="blend")
    exported = b"".join(admin.get("/files/recommendations.csv").streaming_content).decode()
    for row in candidates_for([member()])[0]:
        assert f"{row.score:.6f}" in exported and row.strategy == "random-walk"
    suggesting.suggest(member(), admin.person)
    drafting.JOB.work(lambda *_: None)
    shown = set(Showing.objects.values_list("surface", "strategy"))
    assert shown == {(surface, "random-walk") for surface in ("desk", "api", "suggestion")}
    admin.post(f"{Experiment.objects.get().get_absolute_url()}end/")
    assert candidates_for([member()], strategy="popular")[0][0].strategy == "popular"


@pytest.mark.parametrize(("arm", "slider"), [(0, True), (1, False)])
def test_the_desk_offers_only_the_controls_that_her_arm_leaves_free(shelf, admin, arm, slider):
    def controls():
        page = admin.get(member().get_absolute_url()).text
        return 'name="strategy"' in page, 'name="adventure"' in page

    experiment = assigning.start("Walks", ARMS, 100)
    Assignment.objects.update(arm=arm)
    assert controls() == (False, slider)
    assigning.end(experiment)
    assert controls() == (True, True)


def test_an_admin_starts_three_arms_sees_the_report_arrive_and_ends_it(real_shop, new_page):
    real_shop.load("members", "member\n" + "".join(f"M{n}\n" for n in range(12)))
    real_shop.python("from stylespace.core import people; people.invite('Buyer', ['admin'])")
    real_shop.serve()
    page = new_page(real_shop.sign_in_link("Buyer"))
    for link in ("Insights", "Experiments", "New experiment"):
        page.get_by_role("link", name=link, exact=True).click()
    page.get_by_label("Name").fill("Three ways")
    page.get_by_label("Second arm: strategy").select_option("popular")
    page.get_by_label("Third arm: strategy").select_option("random-walk")
    page.get_by_role("button", name="Start now").click()
    expect(page.get_by_text("at least 10 members in each arm")).to_be_visible(timeout=30_000)
    expect(page.get_by_role("columnheader", name="Difference")).to_have_count(2)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="End", exact=True).click()
    expect(page.locator("#report")).not_to_contain_text("running since")


def test_the_api_starts_lists_and_ends_one_and_her_record_goes_with_her(shelf):
    api, arms = Api(), [arm._asdict() for arm in ARMS]
    own = f"experiments/{api('post', 'experiments/', name='Walks', arms=arms)['id']}"
    finish_owed(only=[assigning.REPORTS])
    assert api.listed(f"{own}/members/", "member") == ["m", "other"]
    assert "at least 10" in api("get", f"{own}/report/")["obstacle"]
    assert api("post", f"{own}/end/")["ended_at"]
    [hers] = profiles.everything_about(member(), index.current())["experiments"]
    assert hers["experiment"] == "Walks"
    profiles.erase(member())
    assert Assignment.objects.count() == 1


def test_an_effect_planted_in_events_is_foretold_and_validates_the_next_experiment(
    shelf, stylist, django_assert_max_num_queries
):
    random, ids, now = np.random.default_rng(0), [m.pk for m in crowd(300)], timezone.now()
    pin = product("pin").pk

    def live(ago, keener):
        """Each early wish leads to a purchase of 10, give or take one."""
        for pk in ids:
            wishes = random.poisson(1 + 2 * keener.get(pk, 0))
            days = [(Kind.WISHLISTED, day) for day in range(wishes)]
            days += [(Kind.PURCHASED, 40 + day) for day in range(wishes + random.integers(2))]
            for kind, day in days:
                if day < ago:
                    yield events.NewEvent(pk, pin, kind.value, now - timedelta(ago - day))

    def run(ago):
        at = now - timedelta(ago)
        own = Experiment.objects.create(
            name="Trial", design=ARMS, slots=[*range(100)], salt=ago, started_at=at, long_days=100
        )
        events.record(live(ago, assigning.enrol(own, ids, at)))
        return own

    def page(experiment):
        reporting.JOB.work(lambda *_: None)
        with django_assert_max_num_queries(9):
            return stylist.get(experiment.get_absolute_url()).text

    events.record(live(235, {}))
    recent = run(35)
    past = run(135)
    assert "Passed" in page(past) and "effect: validated" in page(recent)
    recent.refresh_from_db()
    [effect] = recent.report["effects"]
    assert effect["expected"]["value"] == pytest.approx(20, abs=4) and not effect["test"]
    past.delete()
    assert "effect: not validated" in page(recent)
    download = stylist.get(f"{recent.get_absolute_url()}?format=csv")
    assert b"expected effect (not validated)" in b"".join(download.streaming_content)


def test_the_demo_plants_a_loss_in_its_past_experiment_and_says_so(shelf):
    random, now, pin = np.random.default_rng(0), timezone.now(), product("pin").pk
    events.record(
        events.NewEvent(hers.pk, pin, Kind.LIKED.value, now - timedelta(int(ago)))
        for hers in crowd(120)
        for ago in random.choice(200, random.integers(5, 30), replace=False)
    )
    made_up.run_two(now)
    reporting.JOB.work(lambda *_: None)
    past = Experiment.objects.get(name__contains="made up, with a planted effect")
    [effect] = past.report["effects"]
    assert effect["expected"]["sign"] == effect["test"]["observed"]["sign"] == -1
    assert not past.report["uneven"]
