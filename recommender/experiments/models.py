"""What is stored of experiments."""

import secrets
from typing import NamedTuple

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone

from stylespace.core import limits

DAYS = [MinValueValidator(1), MaxValueValidator(3_650)]


class Arm(NamedTuple):
    strategy: str
    adventure: float | None = None  # From 0 to 1. None leaves it to whoever asks for her list.

    def __str__(self) -> str:
        return self.strategy + ("" if self.adventure is None else f", adventure {self.adventure:g}")


def new_salt() -> str:
    return secrets.token_hex(8)


class Experiment(models.Model):
    """Its design never changes once it has started."""

    class Outcome(models.TextChoices):
        SPENT = "spent", "Spent on pieces"
        BOUGHT = "bought", "Pieces bought"
        RECEIVED = "received", "Pieces received"
        LIKED = "liked", "Pieces liked or loved"

    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    design = models.JSONField()  # Its arms, the control first.
    slots = models.JSONField()  # The hundredths of the members that it has to itself.
    salt = models.CharField(max_length=16, default=new_salt)
    outcome = models.CharField(max_length=10, choices=Outcome, default=Outcome.SPENT)
    short_days = models.IntegerField(default=30, validators=DAYS)
    long_days = models.IntegerField(default=365, validators=DAYS)
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)
    report = models.JSONField(default=dict)
    reported_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-started_at", "-pk"]

    def get_absolute_url(self) -> str:
        return reverse("experiment", args=[self.pk])

    @property
    def arms(self) -> list[Arm]:
        return [Arm(*arm) for arm in self.design]

    @property
    def share(self) -> int:
        return len(self.slots)


class Assignment(models.Model):
    experiment = models.ForeignKey(Experiment, models.CASCADE, related_name="assignments")
    member = models.ForeignKey(
        "recommender.Member", models.CASCADE, related_name="assignments", db_index=False
    )
    arm = models.SmallIntegerField()  # A place in the experiment's design.
    at = models.DateTimeField()  # Her short and long term count from here.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["member", "experiment"], name="one_arm")]
