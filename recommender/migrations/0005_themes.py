import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0004_suggestions"),
        ("recommender", "0004_steering"),
    ]

    operations = [
        migrations.CreateModel(
            name="Embedding",
            fields=[
                ("digest", models.BigIntegerField(primary_key=True, serialize=False)),
                ("model", models.TextField()),
                ("numbers", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                (
                    "comment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="recommender.comment",
                    ),
                ),
                ("model", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Theme",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("feedback", "Feedback"), ("request", "Request")], max_length=10
                    ),
                ),
                ("side", models.CharField(blank=True, max_length=20)),
                ("centre", models.BinaryField()),
                ("model", models.TextField()),
                ("name", models.CharField(blank=True, max_length=255)),
                ("hidden", models.BooleanField(default=False)),
                ("comments", models.IntegerField(default=0)),
                ("sentences", models.IntegerField(default=0)),
                ("rating", models.FloatField(null=True)),
                ("keywords", models.JSONField(default=list)),
                ("examples", models.JSONField(default=list)),
                ("products", models.JSONField(default=list)),
                ("months", models.JSONField(default=list)),
                ("trend", models.JSONField(null=True)),
                ("asks", models.JSONField(default=list)),
                (
                    "merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="parts",
                        to="recommender.theme",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("digest", models.BigIntegerField(db_index=True)),
                ("side", models.CharField(blank=True, max_length=20)),
                ("closeness", models.IntegerField(default=0)),
                (
                    "comment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="recommender.comment",
                    ),
                ),
                (
                    "product",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="catalog.product",
                    ),
                ),
                (
                    "theme",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="recommender.theme",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["product", "theme", "comment"], name="said_of")],
            },
        ),
    ]
