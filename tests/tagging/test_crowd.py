"""Twenty taggers at once, through rebuilds, lost replies and a killed server."""

import json
import random
import time
import urllib.error
import urllib.request
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPException

from tests.processes import eventually

TAGGERS, PRODUCTS = 20, 300


def test_no_vote_is_lost_or_doubled(either_shop):
    shop, told, statuses = either_shop, [], Counter()
    shop.load("taxonomy", "attribute,value\nMetal,Gold\nMetal,Silver\nSize,Big\n")
    shop.load("products", "sku\n" + "\n".join(f"p{n}" for n in range(PRODUCTS)))
    shop.run("rebuild")  # A large import leaves the queue to a job.
    tokens = shop.python(
        f"from stylespace.core.tokens import issue; print(*(issue(f't{{n}}', 'tagger') for n in range({TAGGERS})))"
    ).split()
    server = shop.serve()

    def call(token, name, body):
        headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        request = urllib.request.Request(
            f"{shop.address}/api/v1/tagging/{name}/", json.dumps(body).encode(), headers
        )
        for _ in range(300):
            try:
                with urllib.request.urlopen(request, timeout=60) as response:
                    return json.load(response)
            except urllib.error.HTTPError as error:
                statuses[error.code] += 1
            except (OSError, HTTPException):
                time.sleep(0.2)
        raise TimeoutError(name)

    def work(number):
        luck = random.Random(number)
        for _ in range(PRODUCTS):
            if not (items := call(tokens[number], "next", {})["items"]):
                return
            answers = [
                {"attribute": pk, "values": [1 if pk == 1 else 3]} for pk in items[0]["questions"]
            ]
            ballot = {
                "key": str(items[0]["id"]),
                "entries": [{"product": items[0]["id"], "answers": answers}],
            }
            call(tokens[number], "ballots", ballot)
            if luck.random() < 0.2:  # As if the reply had been lost.
                assert call(tokens[number], "ballots", ballot) == {"counted": False}
            told.extend((items[0]["sku"], f"t{number}") for _ in answers)

    with ThreadPoolExecutor(TAGGERS) as pool:
        working = [pool.submit(work, number) for number in range(TAGGERS)]
        eventually(lambda: len(told) > 100)
        server.kill()
        shop.serve(port=shop.port)
        for tagger in working:
            tagger.result()

    votes = shop.export("votes")
    assert not statuses
    assert sorted((vote["sku"], vote["tagger"]) for vote in votes) == sorted(told)
    assert shop.python("from tagging.models import Vote; print(Vote.objects.count())") == str(
        len(told)
    )
    first = ("first", "suggested")  # Suggestions may be learned while the server is down.
    firsts = Counter((vote["sku"], vote["attribute"]) for vote in votes if vote["reason"] in first)
    assert (len(firsts), set(firsts.values())) == (2 * PRODUCTS, {1})
    builds = (
        "from stylespace.core.models import Job; print(Job.objects.get(name='style-space').runs)"
    )
    eventually(lambda: int(shop.python(builds)) > 0)
