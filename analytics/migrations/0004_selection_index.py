from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("analytics", "0003_selections_in_parts")]

    operations = [
        migrations.RemoveField("selection", "key"),
        migrations.AddIndex(
            "selection", models.Index(fields=["project", "generation", "figure", "start"], name="selection_by_figure")
        ),
    ]
