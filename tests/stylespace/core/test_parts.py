"""Sharing a job's work among workers."""

from datetime import timedelta

import pytest
from django.utils import timezone

from stylespace.core.jobs import parts
from stylespace.core.models import Part


@pytest.fixture(autouse=True)
def shared(db, settings):
    settings.REDIS_URL = "redis://127.0.0.1:1/0"


def test_results_come_in_order_whoever_worked_them_out():
    results = parts.fan_out("long", abs, range(0, -40, -1))
    assert next(results) == 0
    assert parts.help_out("long") and not parts.help_out("slow")
    assert Part.objects.filter(state=Part.State.DONE).count() == 2
    assert list(results) == list(range(1, 40))
    assert not Part.objects.exists()


def test_a_dead_workers_part_is_done_again():
    results = parts.fan_out("long", abs, [-1, -2])
    next(results)
    Part.objects.filter(given=-2).update(
        lease="x", lease_until=timezone.now() + timedelta(seconds=0.3)
    )
    assert not parts.waiting("long")
    assert list(results) == [2]


def test_a_parts_error_reaches_whoever_asked():
    with pytest.raises(TypeError):
        list(parts.fan_out("long", abs, [1, "two"]))
    assert not Part.objects.exists()
