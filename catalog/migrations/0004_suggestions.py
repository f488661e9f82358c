from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0003_duplicates"),
    ]

    operations = [
        migrations.AlterField(
            model_name="answer",
            name="source",
            field=models.SmallIntegerField(
                choices=[(1, "extraction"), (2, "import"), (3, "consensus"), (4, "reviewer")]
            ),
        ),
        migrations.AlterField(
            model_name="tag",
            name="source",
            field=models.SmallIntegerField(
                choices=[(1, "extraction"), (2, "import"), (3, "consensus"), (4, "reviewer")]
            ),
        ),
    ]
