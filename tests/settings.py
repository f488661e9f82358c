"""The product's settings, on a folder of their own and with nothing to reach but loopback."""

import atexit
import os
import shutil
import tempfile

os.environ["STYLESPACE_DATA"] = tempfile.mkdtemp(prefix="stylespace-tests-")
os.environ["STYLESPACE_FETCH_PHOTOS"] = "0"
# Tests that are about models turn them on, with the `vision` and `sentence_model` fixtures.
os.environ["STYLESPACE_PHOTO_MODEL"] = os.environ["STYLESPACE_DETECTOR_MODEL"] = "off"
os.environ["STYLESPACE_SENTENCE_MODEL"] = os.environ["STYLESPACE_NAMING_MODEL"] = "off"
os.environ["HF_HUB_OFFLINE"] = "1"  # `make test` has downloaded them.
atexit.register(shutil.rmtree, os.environ["STYLESPACE_DATA"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "STYLESPACE_URL", "STYLESPACE_TIME_ZONE"):
    os.environ.pop(name, None)
if "TEST_DATABASE_URL" in os.environ:
    os.environ["DATABASE_URL"] = os.environ["TEST_DATABASE_URL"]

from stylespace.settings import *  # noqa: E402, F403

os.environ.pop("DATABASE_URL", None)
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
