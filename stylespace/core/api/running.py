"""The shop's settings and its background jobs."""

from typing import Any

from django.http import Http404
from rest_framework import serializers as s

from stylespace.core import shop
from stylespace.core.api.routing import ADMINS, Call, endpoint
from stylespace.core.api.shapes import checked, form_shape, model_shape, shape
from stylespace.core.jobs.asking import want
from stylespace.core.jobs.registry import KINDS
from stylespace.core.models import Job, Shop
from stylespace.core.views.shop import ShopForm

Settings = form_shape("Settings", ShopForm)
JobRow = model_shape(
    "Job", Job, "name owed running done total runs finished_at seconds outcome error retry_at"
)


@endpoint(ADMINS, gives=Settings)
def settings(call: Call) -> Shop:
    return shop.current()


@endpoint(ADMINS, takes=Settings, gives=Settings)
def change_settings(call: Call) -> Shop:
    shop.change(**checked(ShopForm, vars(shop.current()) | call.typed).cleaned_data)
    return shop.current()


@endpoint(ADMINS, takes=shape("JobFilter", owed=s.BooleanField(required=False)), lists=JobRow)
def jobs(call: Call) -> Any:
    stored = Job.objects.in_bulk()
    every = (stored.get(name) or Job(name=name) for name in KINDS)
    return [job for job in every if job.owed == call.typed.get("owed", job.owed)]


@endpoint(ADMINS)
def run_job(call: Call, name: str) -> None:
    """Asks for the job to run in a moment."""
    if name not in KINDS:
        raise Http404
    want(name)
