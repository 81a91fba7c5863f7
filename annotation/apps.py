from django.apps import AppConfig
from django.db.backends.signals import connection_created
from django.urls import register_converter
from django.urls.converters import StringConverter


class ProjectSlugConverter(StringConverter):
    regex = r"[-\w]+"  # Django's own slug is ASCII only.


register_converter(ProjectSlugConverter, "project")


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        from annotation.database import switch_off_jit
        from annotation.services import jobs

        connection_created.connect(switch_off_jit)
        jobs.register("import", "annotation.services.uploads.import_waiting")
        jobs.register("index", "annotation.services.searching.index_new_reviews")
        # The training worker is the one that keeps files made from reviews.
        jobs.register("purge", "annotation.services.deletion.purge", queue="training")
