import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import annotation.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0005_import_state_labels"),
    ]

    operations = [
        migrations.CreateModel(
            name="Offer",
            fields=[
                ("rating", models.PositiveSmallIntegerField(null=True)),
                ("opinions", annotation.models.fields.DocumentField(null=True)),
                (
                    "reading",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="offer",
                        serialize=False,
                        to="annotation.reading",
                    ),
                ),
                ("split", models.PositiveSmallIntegerField()),
                ("shown", models.BooleanField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                ("rating", models.PositiveSmallIntegerField(null=True)),
                ("opinions", annotation.models.fields.DocumentField(null=True)),
                (
                    "review",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="suggestion",
                        serialize=False,
                        to="annotation.review",
                    ),
                ),
                ("split", models.PositiveSmallIntegerField()),
                ("made_by", models.CharField(max_length=200)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RemoveIndex(
            model_name="review",
            name="review_queue",
        ),
        migrations.AddField(
            model_name="project",
            name="suggests",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="project",
            name="unaided_percent",
            field=models.PositiveSmallIntegerField(
                default=30,
                validators=[django.core.validators.MinValueValidator(10), django.core.validators.MaxValueValidator(90)],
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="uncertain_first",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="review",
            name="priority",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name="review",
            index=models.Index(
                condition=models.Q(("slots_taken__lt", models.F("slots_wanted"))),
                fields=["project", "-slots_taken", "-priority", "shuffle"],
                name="review_queue",
            ),
        ),
        migrations.AddConstraint(
            model_name="offer",
            constraint=models.CheckConstraint(condition=models.Q(("rating__lte", 20)), name="offer_rating_in_range"),
        ),
        migrations.AddConstraint(
            model_name="suggestion",
            constraint=models.CheckConstraint(
                condition=models.Q(("rating__lte", 20)), name="suggestion_rating_in_range"
            ),
        ),
    ]
