from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0006_photo_comparison"),
        ("recommender", "0006_experiments"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                condition=models.Q(("superseded", True)), fields=["id"], name="corrected"
            ),
        ),
    ]
