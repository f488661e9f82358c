"""What taggers said."""

from django.conf import settings
from django.db import models
from django.utils import timezone

from catalog.models import Attribute, Product
from stylespace.core.fields import IdsField


class Vote(models.Model):
    """One tagger's answer. It is never edited: a later vote supersedes it."""

    class State(models.IntegerChoices):
        ANSWERED = 1
        NONE = 2, "None of these"
        UNSURE = 3, "Can't tell"

    product = models.ForeignKey(Product, models.PROTECT, related_name="votes")
    attribute = models.ForeignKey(Attribute, models.PROTECT, related_name="+")
    tagger = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="+")
    state = models.SmallIntegerField(choices=State)
    values = IdsField()
    supersedes = models.OneToOneField("self", models.PROTECT, null=True, related_name="+")
    current = models.BooleanField(default=True)
    version = models.IntegerField()
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["product", "attribute", "tagger"],
                condition=models.Q(current=True),
                name="one_current_vote",
            )
        ]
