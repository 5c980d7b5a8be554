import atexit
import os
import shutil
import tempfile

from centralita.environment import without_settings
from tests.support import production

# A developer's own installation must never leak into the tests.
for name in os.environ.keys() - without_settings(os.environ):
    del os.environ[name]
os.environ["CENTRALITA_DATA"] = tempfile.mkdtemp(prefix="centralita-tests-")
os.environ["RETELL_BASE_URL"] = "http://127.0.0.1:9"  # Nothing listens: never the real Retell.
atexit.register(shutil.rmtree, os.environ["CENTRALITA_DATA"], ignore_errors=True)
if "PYTEST_XDIST_WORKER" in os.environ:  # Threads that spin for a busy core slow everything.
    os.environ.setdefault("OMP_NUM_THREADS", "1")

os.environ.update(_services := production.variables(redis_database=0))

from centralita.settings import *  # noqa: E402, F403
from centralita.settings import DATA_DIR, DATABASES  # noqa: E402

for name in _services:  # The commands that tests start have databases of their own.
    del os.environ[name]
if not _services:  # On a file, as in real use, so that threads lock each other out in the same way.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
LANGUAGE_CODE = "en"
