import os
import warnings

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "readerly.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # Django's checks would load every page into each worker.
# In a container the user is often root. Messages hold only a job's id, as JSON.
warnings.filterwarnings("ignore", message="You're running the worker with superuser privileges")

app = Celery("readerly", include=["annotation.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
