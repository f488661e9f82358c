from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("catalog", "0005_guessed_categories")]

    operations = [migrations.RenameModel("Comparison", "PhotoComparison")]
