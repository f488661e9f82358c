import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0002_photo_encoding"),
        ("recommender", "0002_outfits"),
    ]

    operations = [
        migrations.CreateModel(
            name="BoardPhoto",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=32)),
                ("file", models.CharField(max_length=64)),
                ("width", models.IntegerField()),
                ("height", models.IntegerField()),
                ("added_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("searched", models.BooleanField(db_index=True, default=False)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="board",
                        to="recommender.member",
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="BoardPiece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("left", models.FloatField()),
                ("top", models.FloatField()),
                ("right", models.FloatField()),
                ("bottom", models.FloatField()),
                ("confirmed", models.BooleanField(default=False)),
                ("model", models.TextField(default="")),
                ("numbers", models.BinaryField(default=b"")),
                ("matched", models.CharField(default="", max_length=40)),
                ("nearest", models.BinaryField(default=b"")),
                (
                    "photo",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pieces",
                        to="recommender.boardphoto",
                    ),
                ),
                (
                    "seed",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="catalog.product",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="boardphoto",
            constraint=models.UniqueConstraint(fields=("member", "digest"), name="pinned_once"),
        ),
    ]
