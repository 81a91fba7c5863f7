"""Annotators who keep submitting through any outage, as the annotation page does, and remember what was confirmed."""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event, Semaphore

import requests

from tests.support.tools import eventually


class Crowd:
    def __init__(self, server, project, clients):
        self.server, self.project, self.clients = server, project, clients
        self.acknowledged = []  # Each is an annotator, a review's text and a rating.
        self.outages = []
        self._allowed, self._permits, self._ended = 0, Semaphore(0), Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(len(self.clients))
        self._people = [self._pool.submit(self._work, name) for name in self.clients]
        return self

    def __exit__(self, *_):
        self._ended.set()
        self._permits.release(len(self.clients))
        self._pool.shutdown()

    @contextmanager
    def submitting(self, count):
        """The block starts once a few of these readings are in, and ends when all are."""
        before, self._allowed = self._allowed, self._allowed + count
        self._permits.release(count)
        self._wait_for(before + 3)
        yield
        self._wait_for(self._allowed)

    def finish(self):
        """Read until the queue has nothing left for anyone."""
        self._permits.release(10**6)
        for person in self._people:
            person.result(timeout=120)

    def check_against(self, export):
        """Each confirmed reading is stored once, as it was sent, and nothing else is. Gives the readers per review."""
        records = [json.loads(line) for line in export.splitlines()]
        ours = [
            (reading["annotator"], record["text"], reading["rating"])
            for record in records
            for reading in record["readings"]
            if reading["annotator"] in self.clients
        ]
        assert sorted(ours) == sorted(self.acknowledged)
        assert len({(name, text) for name, text, _ in ours}) == len(ours)
        return Counter(text for _, text, _ in ours)

    def _wait_for(self, count):
        def arrived():
            for person in self._people:
                if person.done():
                    person.result()
            return len(self.acknowledged) >= count

        eventually(arrived, 120)

    def _work(self, name):
        while self._permits.acquire() and (given := self._call(name, "POST", "next/", {})):
            rating = len(self.acknowledged) % 10 + 1
            body = {"version": 0, "state": "submitted", "rating": rating}
            if self._call(name, "PUT", f"reviews/{given['key']}/reading/", body):
                self.acknowledged.append((name, given["text"], rating))

    def _call(self, name, method, path, body):
        while not self._ended.is_set():
            try:
                response = self.clients[name].request(
                    method, self.server.api(self.project, path), json=body, timeout=60
                )
            except requests.RequestException as error:
                self.outages.append(type(error).__name__)
            else:
                if response.status_code != 503:
                    assert response.status_code in (200, 204), response.text
                    return response.content and response.json()
                self.outages.append(response.json()["detail"])
            self._ended.wait(0.3)
        return None
