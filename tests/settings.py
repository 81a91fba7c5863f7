import atexit
import os
import shutil
import tempfile

# Set before the settings are read, so that no test touches a real installation.
os.environ["READERLY_HOME"] = tempfile.mkdtemp(prefix="readerly-tests-")
atexit.register(shutil.rmtree, os.environ["READERLY_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", *(name for name in os.environ if name.startswith("READERLY_"))):
    if name not in ("READERLY_HOME", "READERLY_CORPORA"):
        os.environ.pop(name, None)
if "TEST_DATABASE_URL" in os.environ:
    os.environ["DATABASE_URL"] = os.environ["TEST_DATABASE_URL"]

from readerly.settings import *  # noqa: E402, F403
from readerly.settings import DATABASES, HOME, INSTALLED_APPS  # noqa: E402

if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {
        "NAME": str(HOME / "test.sqlite3")
    }  # In memory, threads would share one connection.
DATABASES["default"]["CONN_MAX_AGE"] = 0
INSTALLED_APPS += ["django.contrib.staticfiles"]  # For the live server.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
