import gc
import os
from importlib import import_module

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "readerly.settings")
gc.disable()  # What is loaded now stays for good. Collecting would only delay the start, and unshare forked memory.
application = get_wsgi_application()
import_module("readerly.urls")  # Once before the server forks, not on each process's first request.
gc.freeze()
gc.enable()
