"""Runs the tests that use the test database on PostgreSQL: python -m tests.on_postgresql [ARGS]."""

import os
import subprocess
import sys
import tempfile

from tests.processes import find_program, postgres_server

if not find_program("initdb"):
    print("PostgreSQL is not installed, so the tests are not run on it.")
    sys.exit(bool(os.environ.get("CI")))
with tempfile.TemporaryDirectory() as folder, postgres_server(folder) as new_database:
    environment = os.environ | {"TEST_DATABASE_URL": new_database()}
    status = subprocess.call([sys.executable, "-m", "pytest", *sys.argv[1:]], env=environment)
sys.exit(status)
