import django.db.models.deletion
from django.db import migrations, models


def _project(name):
    return models.ForeignKey(
        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name=name, to="annotation.project"
    )


class Migration(migrations.Migration):
    dependencies = [("analytics", "0001_initial")]

    operations = [
        migrations.AddField("storedreport", "generation", models.BigIntegerField(default=0)),
        migrations.RemoveConstraint("reportrow", "report_row_once"),
        migrations.RenameField("reportrow", "report", "project"),
        migrations.AlterField("reportrow", "project", _project("report_rows")),
        migrations.AddField("reportrow", "generation", models.BigIntegerField(default=0)),
        migrations.AddConstraint(
            "reportrow",
            models.UniqueConstraint(fields=("project", "generation", "table", "rank"), name="report_row_once"),
        ),
        migrations.RenameField("selection", "report", "project"),
        migrations.AlterField("selection", "project", _project("selections")),
        migrations.RenameField("selection", "reviews", "steps"),
        migrations.AddField("selection", "generation", models.BigIntegerField(default=0)),
        migrations.AddField("selection", "figure", models.CharField(default="", max_length=32), preserve_default=False),
        migrations.AddField("selection", "start", models.PositiveIntegerField(default=0), preserve_default=False),
        migrations.AddField("selection", "total", models.PositiveIntegerField(default=0), preserve_default=False),
    ]
