import os
import signal
from datetime import timedelta
from pathlib import Path

import pytest
from django.utils import timezone

from stylespace.core.errors import Refused
from stylespace.core.jobs import registry, running
from stylespace.core.jobs.asking import want
from stylespace.core.models import Job
from tests.processes import eventually


@pytest.fixture
def steps(db, monkeypatch):
    """What the job "test" does in each of its next runs."""
    planned = []
    kind = registry.JobKind("test", "Test", "quick", lambda _: planned.pop(0)() or "", 1, 4)
    monkeypatch.setitem(registry.KINDS, "test", kind)
    return planned


def wanted_ago(first, last):
    now = timezone.now()
    first, last = (now - timedelta(seconds=ago) for ago in (first, last))
    Job.objects.update(first_wanted_at=first, last_wanted_at=last)


def test_a_burst_of_writes_makes_one_run(steps):
    steps.append(lambda: None)
    for _ in range(200):
        want("test")
    running.finish_owed()
    assert Job.objects.get(name="test").runs == 1


@pytest.mark.parametrize(("first", "last", "due"), [(2, 0, False), (2, 2, True), (5, 0, True)])
def test_a_job_waits_for_quiet_but_not_for_ever(steps, first, last, due):
    want("test")
    wanted_ago(first, last)
    assert running.due() == ["test"] * due


def test_a_write_during_a_run_stays_owed(steps):
    steps.append(lambda: want("test"))
    want("test")
    assert running.run("test").owed


def test_a_held_job_is_left_alone_until_its_lease_ends(steps):
    steps.append(lambda: None)
    want("test")
    Job.objects.update(lease="other", lease_until=timezone.now() + timedelta(seconds=5))
    assert running.run("test") is None
    Job.objects.update(lease_until=timezone.now())
    assert not running.run("test").owed


def test_a_failure_is_shown_and_can_be_retried(steps, admin):
    steps += [lambda: 1 / 0, lambda: None]
    want("test")
    with pytest.raises(Refused, match="Test failed: division by zero"):
        running.finish_owed()
    assert "division by zero" in admin.get("/jobs/").text
    wanted_ago(9, 9)
    assert running.due() == []
    admin.post("/jobs/test/run/")
    wanted_ago(9, 9)
    assert running.due() == ["test"]
    running.finish_owed()
    assert "division by zero" not in admin.get("/jobs/").text


def test_embedded_workers_start_when_needed_come_back_and_end_with_the_server(real_shop):
    def alive(pid):
        status = Path(f"/proc/{pid}/status")
        return status.exists() and "zombie" not in status.read_text()

    def want_work():
        real_shop.python("from stylespace.core.jobs.asking import want; want('outcomes')")

    real_shop.run("rebuild")
    server = real_shop.serve()
    eventually(lambda: sorted(real_shop.workers().values()) == ["quick", "slow"])
    want_work()
    first = eventually(lambda: len(real_shop.workers()) == 3 and real_shop.workers())
    for pid in first:
        os.kill(pid, 9)
    want_work()
    second = eventually(
        lambda: len(real_shop.workers().keys() - first.keys()) == 3 and real_shop.workers()
    )
    server.kill()
    eventually(lambda: not any(map(alive, second)))


def test_a_worker_with_nothing_to_do_ends(real_shop):
    real_shop.run("rebuild")
    sweep = "from stylespace.core.jobs import tasks; tasks.IDLE_SECONDS = 0.5; tasks.sweep_forever"
    assert real_shop.python(f"{sweep}('long'); print('It came back.')") == ""


def test_starting_up_loads_no_slow_library(real_shop):
    slow = "{'scipy.sparse', 'scipy.special', 'sklearn', 'torch', 'onnxruntime'}"
    code = f"import sys; print({slow} & sys.modules.keys())"
    assert real_shop.start("shell", "-v0", "-c", code).stdout.read() == "set()\n"


def test_a_long_job_does_not_hold_up_the_rebuild(real_shop):
    real_shop.load("products", "sku,tags\nA,Metal: Gold\n")
    real_shop.serve()
    job = "from stylespace.core.models import Job; job = Job.objects.get(name='style-space')"
    runs = eventually(lambda: int(real_shop.python(f"{job}; print(job.runs)")))
    stuck = eventually(lambda: [p for p, queue in real_shop.workers().items() if queue == "long"])
    os.kill(stuck[0], signal.SIGSTOP)
    real_shop.load("products", "sku,tags\nA,Metal: Silver\n")
    eventually(lambda: int(real_shop.python(f"{job}; print(job.runs)")) > runs)
    os.kill(stuck[0], signal.SIGKILL)
