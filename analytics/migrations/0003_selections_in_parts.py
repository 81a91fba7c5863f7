import hashlib
from operator import sub

from django.db import migrations

PART = 2000


def split(apps, schema_editor):
    """Each list of imported ids becomes parts that hold review numbers."""
    selections, reviews = apps.get_model("analytics", "Selection"), apps.get_model("annotation", "Review")
    for project in set(selections.objects.values_list("project", flat=True)):
        numbers = dict(reviews._default_manager.filter(project=project).values_list("external_id", "id"))
        for row_id in list(selections.objects.filter(project=project).values_list("id", flat=True)):
            whole = selections.objects.get(id=row_id)
            listed = [numbers[review] for review in whole.steps if review in numbers]
            figure = hashlib.blake2b(whole.key.encode(errors="replace"), digest_size=16).hexdigest()
            whole.delete()
            for start in range(0, len(listed), PART):
                part = listed[start : start + PART]
                steps = list(map(sub, part, [0, *part]))
                selections.objects.create(
                    project_id=project, figure=figure, start=start, total=len(listed), steps=steps
                )


class Migration(migrations.Migration):
    dependencies = [("analytics", "0002_report_generations")]

    operations = [migrations.RunPython(split)]
