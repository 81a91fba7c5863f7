from django.db import migrations

import annotation.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("analytics", "0004_selection_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="storedreport",
            name="progress",
            field=annotation.models.fields.DocumentField(null=True),
        ),
    ]
