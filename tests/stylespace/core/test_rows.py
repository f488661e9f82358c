"""`Rows` gives what the ORM gives."""

import pytest
from django.utils import timezone

from stylespace.core import people
from stylespace.core.models import Job, User
from stylespace.core.rows import Rows

COLUMNS = ("pk", "username", "is_active", "last_login")


@pytest.mark.parametrize(
    "conditions",
    [
        {"is_active": True},
        {"is_active": False},
        {"last_login": None},
        {"username__in": []},
        {"username__in": {"o'neil %s", "bea"}, "is_active": True},
    ],
)
def test_it_reads_as_the_orm_does(db, conditions):
    for name in ("ann", "bea", "o'neil %s"):
        people.invite(name, ["tagger"])
    User.objects.filter(username="bea").update(is_active=False, last_login=timezone.now())
    ours, theirs = Rows(User, **conditions), User.objects.filter(**conditions).order_by("pk")
    assert sorted(ours.values(*COLUMNS)) == list(theirs.values_list(*COLUMNS))
    assert {user.last_login for user in ours.instances()} == {user.last_login for user in theirs}
    assert ours.count() == len(theirs)


def test_it_writes_only_the_rows_that_it_names(db):
    Job.objects.bulk_create([Job(name=name, wanted=4) for name in "abc"])
    now = timezone.now()
    assert Rows(Job, name__in=["a", "b"]).update("wanted", retry_at=now) == 2
    assert Rows(Job, name="a").delete() == 1
    left = Job.objects.filter(name__in="abc").order_by("name").values_list("wanted", "retry_at")
    assert list(left) == [(5, now), (4, None)]
