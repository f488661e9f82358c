"""The jobs page."""

from datetime import timedelta

from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import KINDS
from stylespace.core.models import Job
from stylespace.core.pages import wants_csv
from stylespace.core.roles import Request, for_admins
from stylespace.core.tables.writing import csv_response


@for_admins
def index(request: Request) -> HttpResponseBase:
    stored = Job.objects.in_bulk()
    jobs = [(kind, stored.get(name) or Job(name=name)) for name, kind in KINDS.items()]
    if wants_csv(request):
        rows = ((k.title, j.owed, j.runs, j.finished_at, j.seconds, j.error) for k, j in jobs)
        return csv_response("jobs", ["job", "owed", "runs", "last_run", "seconds", "error"], rows)
    busy = {kind.queue for kind, job in jobs if job.running}
    long_ago = timezone.now() - timedelta(seconds=30)
    unattended = any(
        kind.queue not in busy and job.first_wanted_at and job.first_wanted_at < long_ago
        for kind, job in jobs
        if job.owed and not job.error
    )
    return render(request, "core/jobs.html", {"jobs": jobs, "unattended": unattended})


@for_admins
@require_POST
def run_again(request: Request, name: str) -> HttpResponse:
    if name not in KINDS:
        raise Http404
    want(name)
    messages.success(request, f"“{KINDS[name].title}” will run in a moment.")
    return redirect("jobs")
