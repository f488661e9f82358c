"""A running shop whose database a test can read, and stall in the middle of any write."""

import json
import os
import signal
import sqlite3
import time
from contextlib import contextmanager, suppress
from http.cookies import SimpleCookie
from itertools import count

import urllib3

from tests.processes import RealShop, eventually

PRODUCTS = 2_100  # A merge settles 2,000 at once, and leaves the rest to a job.
SET_UP = """
from stylespace.core import links, people, tokens
print(tokens.issue('boss', 'admin'), links.sign_in_link(people.invite('Ada', ['admin'])))
"""
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"
SLEEPERS = "FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()"
numbers = count(1)


class Rig(RealShop):
    def open(self):
        self.log, self.postgres = self.keep_log(), self.environment.get("DATABASE_URL")
        rows = (f"p{n},Metal: m{n % 7}; Shape: s{n % 300}" for n in range(PRODUCTS))
        self.load("products", "sku,tags\n" + "\n".join(rows))
        self.token, link = self.python(SET_UP).split()
        self.server, self.cookie = self.serve(), ""
        for queue in ("quick", "slow") if self.postgres else ():
            self.start("worker", "--queue", queue)
        cookies = self.ask("GET", link).headers.getlist("Set-Cookie")
        self.cookie = SimpleCookie("; ".join(cookies)).output([], "", ";")
        self.api("POST", "members/", {"member": "her"})
        self.settle()

    def ask(self, method, path, body=None, **options):
        bearer = {"Authorization": f"Bearer {self.token}"}
        return urllib3.PoolManager(retries=False, timeout=30).request(
            method,
            self.address + path,
            headers=bearer if path.startswith("/api/") else {"Cookie": self.cookie},
            **options | ({} if body is None else {"json": body}),
        )

    def api(self, method, path, body=None, **options):
        response = self.ask(method, f"/api/v1/{path}", body, **options)
        assert response.status < 300, (path, response.status, response.data)
        return json.loads(response.data or "null")

    def sql(self, query):
        return [row[0] for row in self.rows(query)]

    def count(self, rows):
        return self.sql(f"SELECT count(*) FROM {rows}")[0]

    def owes(self, *jobs):
        return set(jobs) & set(self.sql("SELECT name FROM core_job WHERE wanted > built"))

    def settle(self):
        eventually(lambda: not self.owes("imports", "tags", "consensus", "style-space"), 90)

    @contextmanager
    def stalling(self, write, when="true"):
        """A trigger holds up whoever makes that write. Yields a function that waits for one."""
        trigger = f"CREATE TRIGGER stall AFTER {write} FOR EACH ROW"
        if self.postgres:
            body = f"BEGIN IF {when} THEN PERFORM pg_sleep(600); END IF; RETURN NULL; END"
            self.sql(f"CREATE FUNCTION stall() RETURNS trigger LANGUAGE plpgsql AS $${body}$$")
            self.sql(f"{trigger} EXECUTE FUNCTION stall()")
        else:
            self.sql(f"CREATE VIEW IF NOT EXISTS endless AS {ENDLESS}")
            self.sql(f"{trigger} WHEN {when} BEGIN SELECT * FROM endless; END")
        try:
            yield lambda also=lambda: True: eventually(lambda: also() and self._stalled())
        finally:
            if self.postgres:  # It does not notice a client's death in its sleep.
                self.sql(f"SELECT pg_terminate_backend(pid) {SLEEPERS}")
            self.sql("DROP FUNCTION stall CASCADE" if self.postgres else "DROP TRIGGER stall")

    def _stalled(self):
        if self.postgres:
            return self.sql(f"SELECT pid {SLEEPERS}")
        with self.connect() as connection:
            connection.execute("PRAGMA busy_timeout = 700")
            with suppress(sqlite3.OperationalError):
                return not connection.execute("BEGIN IMMEDIATE")
        return True

    def kill(self, victim):
        """`victim` is "server" or a worker's queue. Embedded workers end with their server."""
        if victim == "server":
            self.server.kill()
        else:
            (pid,) = [pid for pid, queue in self.workers().items() if queue == victim]
            os.kill(pid, signal.SIGKILL)

    def revive(self, victim):
        """Does what systemd would. `serve` brings its own workers back."""
        if victim == "server":
            self.server = self.serve(port=self.port)
        elif self.postgres:
            self.start("worker", "--queue", victim)

    def skip_the_wait(self):
        """Ends the dead workers' leases now, in place of in ten seconds."""
        time.sleep(0.1)
        self.sql("UPDATE core_job SET lease_until = NULL, retry_at = NULL WHERE lease != ''")

    def upload(self, rows):
        """Returns the import's id, and the start that its SKUs share."""
        start = f"new{next(numbers)}-"
        text = "sku,tags\n" + "".join(f"{start}{n},Finish: f{n % 3}\n" for n in range(rows))
        form = {"kind": "products", "file": ("new.csv", text)}
        return self.api("POST", "imports/", fields=form)["id"], start

    def await_import(self, pk, state):
        eventually(lambda: self.count(f"core_import WHERE id = {pk} AND state = '{state}'"))

    def add_twin(self):
        """Adds a product that has no like until a rebuild. Returns a check that it has one."""
        sku = f"twin{next(numbers)}"
        rows = [{"sku": own, "tags": "Metal: m1; Shape: s1"} for own in (sku, f"other-{sku}")]
        self.api("POST", "storefront/products/", {"rows": rows})
        path = f"products/{sku}/similar/?by=tags"
        return lambda: any(like["score"] > 0.9 for like in self.api("GET", path))

    def ballot(self):
        """One that holds two votes, on a product that has none."""
        n = next(numbers)
        product = self.sql(f"SELECT id FROM catalog_product WHERE sku = 'p{n}'")[0]
        answers = [{"attribute": attribute, "state": "none"} for attribute in (1, 2)]
        entries = [{"product": product, "answers": answers}]
        return {"key": f"k{n}", "chosen": True, "entries": entries}

    def votes_of(self, ballot):
        return self.count(f"tagging_vote WHERE product_id = {ballot['entries'][0]['product']}")
