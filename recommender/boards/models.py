"""What is stored of boards."""

import numpy as np
from django.db import models
from django.urls import reverse
from django.utils import timezone

from catalog.models import Product
from recommender.models import Member

EDGES = ("left", "top", "right", "bottom")
NEAR = np.dtype([("product", "<i4"), ("likeness", "<f2")])


class BoardPhoto(models.Model):
    member = models.ForeignKey(Member, models.CASCADE, related_name="board")
    digest = models.CharField(max_length=32)  # Of what was sent, so that a retry adds nothing.
    file = models.CharField(max_length=64)  # Hers alone, even if another member sends the same.
    width = models.IntegerField()
    height = models.IntegerField()
    added_at = models.DateTimeField(default=timezone.now)
    searched = models.BooleanField(default=False, db_index=True)

    class Meta:
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint(fields=["member", "digest"], name="pinned_once")]

    def get_absolute_url(self) -> str:
        return reverse("board-photo", args=[self.pk])


class BoardPiece(models.Model):
    """A box around one piece. Its edges are shares of the photo's width and height."""

    photo = models.ForeignKey(BoardPhoto, models.CASCADE, related_name="pieces")
    left = models.FloatField()
    top = models.FloatField()
    right = models.FloatField()
    bottom = models.FloatField()
    confirmed = models.BooleanField(default=False)
    model = models.TextField(default="")  # The photo model that `numbers` are from.
    numbers = models.BinaryField(default=b"")
    matched = models.CharField(max_length=40, default="")  # The catalogue that `nearest` is from.
    nearest = models.BinaryField(default=b"")  # Rows of NEAR, the nearest first.
    seed = models.ForeignKey(Product, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    @property
    def box(self) -> dict[str, float]:
        return {edge: getattr(self, edge) for edge in EDGES}

    @property
    def near(self) -> np.ndarray:
        return np.frombuffer(self.nearest, NEAR)
