from django.db import migrations, models


def drop_search_index(apps, schema_editor):
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute("DROP TABLE IF EXISTS annotation_review_search")


def create_search_index(apps, schema_editor):
    drop_search_index(apps, schema_editor)  # Restoring a backup drops only the models' tables.
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute(
            "CREATE VIRTUAL TABLE annotation_review_search USING fts5(text, content='', tokenize='trigram')"
        )


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0007_audit_deletion_identity"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="reading",
            name="reading_needs_reply",
        ),
        migrations.AddIndex(
            model_name="reading",
            index=models.Index(
                condition=models.Q(
                    ("state", "skipped"), models.Q(("note__gt", ""), ("state", "submitted")), _connector="OR"
                ),
                fields=["project"],
                name="reading_for_the_lead",
            ),
        ),
        migrations.AddIndex(
            model_name="reading",
            index=models.Index(
                condition=models.Q(("reply_is_new", True)), fields=["annotator", "project"], name="reading_new_reply"
            ),
        ),
        migrations.RunPython(create_search_index, drop_search_index),
    ]
