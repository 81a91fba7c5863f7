import django.db.models.deletion
from django.db import migrations, models
from django.utils import timezone

import annotation.models.fields


def train_again(apps, schema_editor):
    """Earlier runs hold only what the readings give again."""
    projects = apps.get_model("annotation", "Project").objects.all()
    Job = apps.get_model("annotation", "Job")
    queued = [Job(project=project, kind="train", send_at=timezone.now()) for project in projects]
    Job.objects.bulk_create(queued, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0006_suggestions"),
        ("models_ml", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="TrainingSettings",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                (
                    "recipe",
                    models.CharField(
                        choices=[
                            ("default", "Readerly's default configurations"),
                            ("published", "The papers' configurations"),
                        ],
                        default="default",
                        max_length=10,
                    ),
                ),
                (
                    "labels",
                    models.CharField(
                        choices=[("all", "Gold, or else the readers' consensus"), ("writer", "The writers' ratings")],
                        default="all",
                        max_length=10,
                    ),
                ),
                ("encoder", models.CharField(blank=True, max_length=500)),
                ("retrain_after", models.PositiveSmallIntegerField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="TrainingState",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="annotation.project",
                    ),
                ),
                ("asked", models.PositiveIntegerField(default=0)),
                ("seen_revision", models.PositiveBigIntegerField(null=True)),
                ("seen_edition", models.PositiveIntegerField(default=0)),
                ("seen_answers", models.PositiveIntegerField(default=0)),
                ("problems", annotation.models.fields.DocumentField(default=dict)),
                ("failure", annotation.models.fields.ExactTextField(blank=True)),
                ("tables", annotation.models.fields.DocumentField(null=True)),
                ("tables_at", models.DateTimeField(null=True)),
                ("tables_answers", models.PositiveIntegerField(default=0)),
                ("tables_are_outdated", models.BooleanField(default=False)),
                ("sway", annotation.models.fields.DocumentField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Errand",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reviews", annotation.models.fields.DocumentField()),
                ("predictions", annotation.models.fields.DocumentField(null=True)),
                ("error", annotation.models.fields.ExactTextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="errands", to="annotation.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="UploadedLexicon",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("language", models.CharField(max_length=35)),
                ("file_name", annotation.models.fields.ExactTextField()),
                ("words", models.PositiveIntegerField()),
                ("content", annotation.models.fields.DocumentField()),
                ("in_use", models.BooleanField(default=True)),
                ("uploaded_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="lexicons", to="annotation.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("model", models.CharField(max_length=20)),
                ("number", models.PositiveIntegerField()),
                ("trained_at", models.DateTimeField()),
                ("revision", models.PositiveBigIntegerField()),
                ("edition", models.PositiveIntegerField()),
                ("settings", annotation.models.fields.DocumentField()),
                ("data", annotation.models.fields.DocumentField()),
                ("scores", annotation.models.fields.DocumentField()),
                ("in_use", models.BooleanField(default=False)),
                ("is_pinned", models.BooleanField(default=False)),
                ("parameters", models.BinaryField(null=True)),
                ("texts", models.BinaryField(null=True)),
                ("errors", annotation.models.fields.DocumentField(null=True)),
                ("disputes", annotation.models.fields.DocumentField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_versions",
                        to="annotation.project",
                    ),
                ),
            ],
        ),
        migrations.DeleteModel(
            name="TrainingRun",
        ),
        migrations.AddConstraint(
            model_name="uploadedlexicon",
            constraint=models.UniqueConstraint(
                condition=models.Q(("in_use", True)), fields=("project", "language"), name="lexicon_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("project", "model", "number"), name="version_number_once"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(
                condition=models.Q(("in_use", True)), fields=("project", "model"), name="one_version_in_use"
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.CheckConstraint(
                condition=models.Q(("in_use", False), ("parameters__isnull", False), _connector="OR"),
                name="version_in_use_is_whole",
            ),
        ),
        migrations.RunPython(train_again, migrations.RunPython.noop),
    ]
