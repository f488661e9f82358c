import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import recommender.experiments.models


class Migration(migrations.Migration):
    dependencies = [
        ("recommender", "0005_themes"),
    ]

    operations = [
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("design", models.JSONField()),
                ("slots", models.JSONField()),
                (
                    "salt",
                    models.CharField(
                        default=recommender.experiments.models.new_salt, max_length=16
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("spent", "Spent on pieces"),
                            ("bought", "Pieces bought"),
                            ("received", "Pieces received"),
                            ("liked", "Pieces liked or loved"),
                        ],
                        default="spent",
                        max_length=10,
                    ),
                ),
                (
                    "short_days",
                    models.IntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3650),
                        ],
                    ),
                ),
                (
                    "long_days",
                    models.IntegerField(
                        default=365,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3650),
                        ],
                    ),
                ),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
                ("report", models.JSONField(default=dict)),
                ("reported_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["-started_at", "-pk"],
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("arm", models.SmallIntegerField()),
                ("at", models.DateTimeField()),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="recommender.member",
                    ),
                ),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="recommender.experiment",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("member", "experiment"), name="one_arm")
                ],
            },
        ),
    ]
