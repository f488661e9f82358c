from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from django.core.files.storage import default_storage
from django.db import OperationalError, connection
from django.utils import timezone

from recommender.space import stages
from stylespace.core.errors import Outage
from stylespace.core.jobs import registry, running
from stylespace.core.jobs.asking import want
from stylespace.core.models import Job
from stylespace.core.outages import is_outage


def test_a_query_that_can_never_work_is_no_outage(db):
    with pytest.raises(OperationalError) as raised:
        connection.cursor().execute("SELECT " + ", ".join("1" * 3_000))
    assert not is_outage(raised.value)


@pytest.mark.parametrize(("error", "pause"), [(Outage, 2), (ValueError, 80), (SystemExit, 80)])
def test_a_job_backs_off_after_its_own_failures_and_deaths_only(db, monkeypatch, error, pause):
    def work(_):
        raise error

    monkeypatch.setitem(registry.KINDS, "test", registry.JobKind("test", "Test", "quick", work))
    want("test")
    for _ in range(5):
        before = timezone.now()
        with suppress(SystemExit):
            running.run("test")
    assert pause <= (Job.objects.get(name="test").retry_at - before).total_seconds() < pause + 20


def test_no_damaged_byte_of_a_snapshot_goes_unnoticed(db):
    stages.publish("style-space", first=np.arange(3), second=np.ones(2))
    file = stages.newest()["style-space"]
    path = Path(default_storage.path(file))
    whole = path.read_bytes()
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x40]) + whole[at + 1 :])
        assert stages.load("style-space", file) is None
    path.write_bytes(whole)
    assert stages.load("style-space", file).keys() == {"first", "second"}
