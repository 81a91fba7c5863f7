import os
import warnings
from typing import Any

from celery import Celery, signals

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "readerly.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")  # Django's checks would load every page into each worker.
# In a container the user is often root. Messages hold only a job's id, as JSON.
warnings.filterwarnings("ignore", message="You're running the worker with superuser privileges")

app = Celery("readerly", include=["annotation.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")


@signals.worker_ready.connect  # type: ignore[untyped-decorator]
def report_presence(**_: Any) -> None:
    from readerly.presence import Presence  # Django is not set up when this module is imported.

    presence = Presence(list(app.amqp.queues.consume_from))
    signals.worker_shutdown.connect(lambda **_: presence.end(), weak=False)
