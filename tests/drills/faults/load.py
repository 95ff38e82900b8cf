"""Providers who keep submitting services, and who note what the portal accepted."""

from collections import Counter
from contextlib import contextmanager
from functools import partial
from itertools import count
from threading import Event, Thread

import requests

from tests.drills.faults import books
from tests.drills.faults.stand_ins import FILES, PATIENCE, RELAY_FILES, StandIns
from tests.support.processes import wait_until
from tests.support.servers import serve

SUBMITTERS = 4
RELAYS = ("relay-1", "relay-2")
DRIFTING = ("drifting-1", "drifting-2")
FAULTY_EVERY = 4
RETRY_SECONDS = 0.5
RELAY_SECONDS = 3


class Load:
    def __init__(self, url, call, stand_ins, origin):
        self.url, self.stand_ins, self._origin = url, stand_ins, origin
        self.call = partial(call, books.afresh)
        self.services, self.runs = set(), set()  # accepted: by name, and by id
        self.refusals = Counter()  # by status; 0 where no answer came
        self._numbers, self._ending = count(1), Event()

    @property
    def accepted(self):
        return len(self.services) + len(self.runs)

    def prepare(self):
        """Lists the services that stay, and puts them under contract."""
        self._owner, *self._submitters = self.call(books.tokens, SUBMITTERS + 1)
        self.call(books.add_hook, f"{self._origin}/hook")
        for name in ("correct-0", *DRIFTING):
            assert self._submit(self._owner, name)
        wait_until(lambda: self.call(books.is_idle), PATIENCE, "the first auditions")
        self._relays = [self._list_relay(name) for name in RELAYS]
        wait_until(lambda: self.call(books.is_idle), PATIENCE, "the relays' auditions")
        code = wait_until(lambda: self.stand_ins.code, PATIENCE, "the hook's code")
        for name in DRIFTING:
            self.stand_ins.change(name)
        self.call(books.subscribe, code, ["correct-0", RELAYS[0], *DRIFTING])

    @contextmanager
    def going(self, pause=0):
        """Each provider submits again a `pause` after its last run has begun."""
        duties = [partial(self._keep_submitting, each, pause) for each in self._submitters]
        duties.append(partial(self._keep_running_relays, RELAY_SECONDS + pause))
        threads = [Thread(target=each, daemon=True) for each in duties]
        for each in threads:
            each.start()
        try:
            yield
        finally:
            self._ending.set()
            for each in threads:
                each.join(PATIENCE)

    def until(self, accepted):
        while self.accepted < accepted:
            self.goes_on(1)

    def goes_on(self, runs):
        wanted = self.accepted + runs
        wait_until(lambda: self.accepted >= wanted, PATIENCE, "more runs to be accepted")

    def _list_relay(self, name):
        """Its first call waits until it knows its proxy."""
        self.stand_ins.proxies[name] = None
        service = self._submit(self._owner, name)
        self.stand_ins.proxies[name] = self.call(books.proxy_address, name, "correct-0")
        return service["id"]

    def _keep_submitting(self, token, pause):
        while not self._ending.is_set():
            number = next(self._numbers)
            name = f"{'correct' if number % FAULTY_EVERY else 'faulty'}-{number}"
            if self._submit(token, name):
                while not (self.stand_ins.called[name].wait(1) or self._ending.is_set()):
                    pass
                self._ending.wait(pause)

    def _keep_running_relays(self, pause):
        while not self._ending.wait(pause):
            for service in self._relays:
                if run := self._post(self._owner, f"services/{service}/runs/"):
                    self.runs.add(run["id"])

    def _submit(self, token, name):
        files = [("files", each) for each in (RELAY_FILES if name in RELAYS else FILES)]
        fields = {"name": name, "endpoint": f"{self._origin}/{name}", "public_files": True}
        if service := self._post(token, "services/", data=fields, files=files):
            self.services.add(name)
        return service

    def _post(self, token, path, **content):
        headers, status = {"Authorization": f"Bearer {token}"}, 0
        try:
            url = f"{self.url}/api/v1/{path}"
            answer = requests.post(url, headers=headers, timeout=PATIENCE, **content)
            if answer.ok:
                return answer.json()
            status = answer.status_code
        except requests.RequestException:
            pass
        self.refusals[status] += 1
        self._ending.wait(RETRY_SECONDS)
        return None


@contextmanager
def prepared_load(url, call):
    with serve(stand_ins := StandIns()) as origin:
        load = Load(url, call, stand_ins, origin)
        load.prepare()
        yield load
