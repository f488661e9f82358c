import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0004_suggestions"),
        ("tagging", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="GuessedCategory",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Guesses",
            fields=[
                ("attribute", models.BigIntegerField(primary_key=True, serialize=False)),
                ("inputs", models.CharField(max_length=32)),
                ("figures", models.JSONField()),
                ("doubts", models.JSONField()),
                ("arrays", models.BinaryField()),
            ],
        ),
        migrations.RemoveIndex(
            model_name="task",
            name="queue_order",
        ),
        migrations.AddField(
            model_name="task",
            name="sureness",
            field=models.SmallIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="vote",
            name="reason",
            field=models.SmallIntegerField(
                choices=[
                    (1, "first"),
                    (2, "sample"),
                    (3, "doubt"),
                    (4, "gold"),
                    (5, "retag"),
                    (6, "chosen"),
                    (7, "imported"),
                    (8, "suggested"),
                ]
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                fields=["-campaign", "first", "sureness", "product"], name="queue_order"
            ),
        ),
        migrations.AddField(
            model_name="guessedcategory",
            name="category",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="catalog.category",
            ),
        ),
        migrations.AddField(
            model_name="guessedcategory",
            name="product",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.product"
            ),
        ),
    ]
