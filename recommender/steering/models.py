"""What stylists have said of request notes."""

from django.db import models

from recommender.models import Comment


class SetAside(models.Model):
    """Something understood from a note, which a stylist has removed."""

    comment = models.ForeignKey(Comment, models.CASCADE, related_name="+", db_index=False)
    key = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["comment", "key"], name="set_aside_once")]
