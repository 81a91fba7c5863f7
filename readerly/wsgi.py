import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "readerly.settings")
application = get_wsgi_application()
import_module("readerly.urls")  # Once before the server forks, not on each process's first request.
