import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import stylespace.core.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("catalog", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=255, unique=True, verbose_name="member id")),
                ("name", models.CharField(blank=True, max_length=255)),
            ],
        ),
        migrations.CreateModel(
            name="Stage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=30)),
                ("file", models.CharField(max_length=100)),
                ("figures", models.JSONField(default=dict)),
                ("built_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Tuning",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("components", models.IntegerField(null=True)),
                ("weights", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="MatchRule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("must", models.JSONField(default=list)),
                ("prefer", models.JSONField(default=list)),
                ("alpha", models.FloatField(default=1)),
                ("beta", models.FloatField(default=0.5)),
                ("never", stylespace.core.fields.IdsField(default=tuple)),
                ("price_boost", models.FloatField(default=0)),
                ("views_boost", models.FloatField(default=0)),
                ("new_boost", models.FloatField(default=0)),
                (
                    "category",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.category",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.SmallIntegerField(
                        choices=[
                            (1, "viewed"),
                            (2, "wishlisted"),
                            (3, "unwishlisted"),
                            (4, "received"),
                            (5, "liked"),
                            (6, "loved"),
                            (7, "disliked"),
                            (8, "purchased"),
                        ]
                    ),
                ),
                ("at", models.DateTimeField()),
                (
                    "product",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.product",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="recommender.member",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("member", "at", "product", "kind"), name="one_event"
                    )
                ],
            },
        ),
    ]
