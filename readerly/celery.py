import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "readerly.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # Django's checks would load every page into each worker.

app = Celery("readerly", include=["annotation.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
