"""The real settings, in a home folder of their own and with a cheap password hash."""

import atexit
import os
import shutil
import tempfile

for name in [name for name in os.environ if name.startswith("CARDSITE_")]:
    del os.environ[name]
os.environ["CARDSITE_HOME"] = tempfile.mkdtemp(prefix="cardsite-test-")
atexit.register(shutil.rmtree, os.environ["CARDSITE_HOME"], ignore_errors=True)

from cardsite.settings import *  # noqa: E402, F403
from cardsite.settings import CARDSITE_HOME, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Spares each test client a scan of every static file.
if "sqlite" in DATABASES["default"]["ENGINE"]:
    # A file, so that threads and child processes share it as they would in use.
    DATABASES["default"]["TEST"] = {"NAME": CARDSITE_HOME / "cardsite.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0  # The live server's threads would otherwise keep the test database open.
