from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("core", "0003_parts"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="crashes",
            field=models.IntegerField(default=0),
        ),
    ]
