"""Sending many requests at once: under the cap, with retries, and never in silence for long."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from threading import Thread
from time import monotonic, sleep
from typing import NamedTuple

from ...errors import InputError
from ...support.commands import how_to_set
from ..replies import Reply, Settings
from .answer import Answer
from .dialect import Dialect, named_in, suspects_in
from .extras import Extras
from .faults import Fault
from .money import CappedModel
from .server import KeyNeeded, Server

MOST_SAMPLES = 64  # in one request
LONGEST_WAIT = 120  # seconds; a server that asks for more stops the run instead
DAY = 86_400  # seconds; a socket cannot wait for ever
GRACE = 2  # seconds that a failing run waits for its other requests, which may already be paid for


class Job(NamedTuple):
    """One request: a prompt, and the keys of the samples to ask for."""

    prompt: str
    keys: list[str]


@dataclass
class RequestQueue:
    """The requests of one call, sent in rounds. A fault ends a round, and the next asks for what is still missing."""

    model: CappedModel
    server: Server
    dialect: Dialect
    settings: Settings
    extras: Extras
    keep: Callable[[list[str], Answer], dict[str, Reply]]  # stores an answer's replies
    replies: dict[str, Reply] = field(default_factory=dict)
    failures: dict[Fault, Job] = field(default_factory=dict)  # in this round
    heard: float = 0  # when the server last answered
    retries: int = 0  # since the last reply

    def fetch(self, prompts: dict[str, str]) -> None:
        """Get a reply for each key into `replies`."""
        while jobs := self.jobs_left(prompts):
            if fault := self.round(jobs):
                self.recover(fault, self.failures[fault])

    def jobs_left(self, prompts: dict[str, str]) -> list[Job]:
        missing = defaultdict(list)
        for key, prompt in prompts.items():
            if key not in self.replies:
                missing[prompt].append(key)
        most = 1 if "n" in self.dialect.rejected else MOST_SAMPLES
        return [Job(prompt, keys[i : i + most]) for prompt, keys in missing.items() for i in range(0, len(keys), most)]

    def round(self, jobs: list[Job], left_out: Sequence[str] = ()) -> Fault | None:
        """Send jobs until one fails. Of the faults, return the one that asks for the longest wait."""
        self.model.require_room(*self.model.worst_case(self.extras.text + jobs[0].prompt, self.settings.max_tokens))
        self.failures = {}
        self.heard = monotonic()
        work = partial(self.work, iter(jobs), left_out)
        # The threads are daemons, unlike an executor's, so that an interrupted command can exit at once.
        threads = [Thread(target=work, daemon=True) for _ in jobs[: self.model.concurrency]]
        try:
            for thread in threads:
                thread.start()
            for thread in threads:
                while thread.is_alive():
                    thread.join(0.05)
                    self.watch(monotonic() - self.heard)
        finally:
            jobs.clear()  # after an interrupt, nothing more is sent
        self.stop_if_hopeless()
        return max(self.failures, key=lambda fault: fault.wait or 0, default=None)

    def watch(self, silence: float) -> None:
        if silence > GRACE:
            self.stop_if_hopeless()
        if silence > self.model.timeout + 1:  # a server that trickles
            raise InputError(self.server.timed_out(self.model.timeout).message)
        if silence > self.server.patience:
            self.server.patience *= 4
            self.model.notify(
                f"Waiting for {self.model.name} at {self.server.address}: no reply for {silence:.0f} s. It may be "
                f"loading or thinking. A request is given up after {self.model.timeout:g} s; interrupt to stop now."
            )

    def stop_if_hopeless(self) -> None:
        for fault in list(self.failures):  # a copy, since a thread may add to them
            if fault.kind == "key":
                raise KeyNeeded(fault.message)
            if fault.kind == "fatal":
                raise InputError(fault.message)

    def work(self, jobs: Iterator[Job], left_out: Sequence[str]) -> None:
        """What each thread does. They all take their jobs from one iterator."""
        for job in jobs:
            if self.failures or not self.send_what_fits(job, left_out):
                return  # the requests in flight may leave room for the next round

    def send_what_fits(self, job: Job, left_out: Sequence[str]) -> bool:
        """Halve a job until its worst case fits under the cap. False if not even one sample does."""
        keys = job.keys
        while keys:
            worst = self.model.worst_case(self.extras.text + job.prompt, len(keys) * self.settings.max_tokens)
            if self.model.reserve(*worst):
                self.send(Job(job.prompt, keys), worst, left_out)
                return True
            keys = keys[: len(keys) // 2]
        return False

    def send(self, job: Job, reserved: tuple[int, int], left_out: Sequence[str]) -> None:
        """Ask, settle the bill and store the replies, even if the caller has gone."""
        parameters = self.dialect.parameters(self.settings, job.keys, left_out)
        timeout = min(self.model.timeout, DAY)
        try:
            outcome = self.server.ask(job.prompt, self.extras, parameters, self.settings.max_tokens, timeout)
            self.model.settle(reserved, outcome.billed)
            if isinstance(outcome, Fault):
                self.failures[outcome] = job
            elif self.dialect.accepts(outcome, parameters, self.server.model):
                self.replies.update(self.keep(job.keys, outcome))
                self.retries = 0
        except Exception as error:
            message = self.server.secrets.out_of_message(f"{type(error).__name__}: {error}")
            self.failures[Fault("fatal", message)] = job
        self.heard = monotonic()

    def recover(self, fault: Fault, job: Job) -> None:
        """Wait out a passing fault, or find the parameter that the server rejects."""
        if fault.kind != "rejected":
            return self.pause(fault)
        parameters = self.dialect.parameters(self.settings, job.keys, ())
        name = named_in(fault.message, parameters, self.extras.fields)
        if name in self.extras.fields:
            raise InputError(f"The server rejects {name}, which is in extra_body. It said: {fault.message}")
        if name:
            return self.dialect.reject([name], fault.message)
        for names in suspects_in(parameters):  # blamed only if one sample then comes without them
            new_fault = self.round([Job(job.prompt, job.keys[:1])], names)
            if not new_fault:
                return self.dialect.reject(names, fault.message)
            if new_fault.kind != "rejected":
                return self.pause(new_fault)
        raise InputError(f"The server refused the request: {fault.message} (Is {self.model.name} a chat model?)")

    def pause(self, fault: Fault) -> None:
        self.retries += 1
        most = 4
        backoff = 2.0 ** (self.retries - 2)
        seconds = backoff if fault.wait is None else fault.wait
        if fault.kind == "limited":
            most = 7  # seven waits outlast a limit per minute
            seconds = max(seconds, backoff)
        if self.retries > most or seconds > LONGEST_WAIT:
            problem = f"failed {self.retries} times" if self.retries > most else f"asks for a wait of {seconds:,.0f} s"
            advice = f"Run again later. To send fewer requests at once, {how_to_set('concurrency', 1)}."
            raise InputError(f"The server {problem}. {advice} {fault.message}")
        self.model.notify(f"Retry {self.retries} of {most} in {seconds:.3g} s. {fault.message}")
        sleep(seconds)
