"""Sending many requests at once: under the cap, with retries, and never in silence for long."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from threading import Thread
from time import monotonic, sleep

from ...errors import InputError
from ..replies import Reply, Settings
from .answer import Answer
from .dialect import Dialect, named_in, suspects_in
from .faults import Fault
from .money import CappedModel
from .server import KeyNeeded, Server

MOST_SAMPLES = 64  # in one request
LONGEST_WAIT = 120  # seconds; a server that asks for more stops the run instead
GRACE = 2  # seconds that a failing run waits for its other requests, which may already be paid for
Job = tuple[str, list[str]]  # a prompt, and the keys of the samples to ask for


@dataclass
class Batch:
    """The requests of one call, sent in rounds. A fault ends a round, and the next asks for what is still missing."""

    model: CappedModel
    server: Server
    dialect: Dialect
    settings: Settings
    keep: Callable[[list[str], Answer], dict[str, Reply]]  # stores an answer's replies
    replies: dict[str, Reply] = field(default_factory=dict)
    retries: int = 0  # since the last reply

    def fetch(self, prompts: dict[str, str]) -> None:
        """Get a reply for each key into `replies`."""
        while missing := [key for key in prompts if key not in self.replies]:
            samples, most = defaultdict(list), 1 if "n" in self.dialect.rejected else MOST_SAMPLES
            for key in missing:
                samples[prompts[key]].append(key)
            jobs = [(prompt, keys[i : i + most]) for prompt, keys in samples.items() for i in range(0, len(keys), most)]
            if failure := self.round(jobs):
                self.recover(*failure)

    def round(self, jobs: list[Job], left_out: Sequence[str] = ()) -> tuple[Fault, Job] | None:
        """The threads are daemons, unlike an executor's, so that an interrupted command can exit at once."""
        self.model._require_room(*self.model._worst_case(jobs[0][0], self.settings.max_tokens))
        self.failures: list[tuple[Fault, Job]] = []
        self.heard, queue = monotonic(), iter(jobs)
        threads = [
            Thread(target=self.work, args=(queue, left_out), daemon=True) for _ in jobs[: self.model.concurrency]
        ]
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
        return max(self.failures, key=lambda failure: failure[0].wait or 0, default=None)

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
        for fault, _ in self.failures:
            if fault.kind in ("fatal", "key"):
                raise (KeyNeeded if fault.kind == "key" else InputError)(fault.message)

    def work(self, queue: Iterator[Job], left_out: Sequence[str]) -> None:
        """In a thread: ask, settle the bill and store the replies, even if the caller has gone."""
        limit = self.settings.max_tokens
        while not self.failures and (job := next(queue, None)):
            prompt, keys = job
            while not self.model._reserve(*(worst := self.model._worst_case(prompt, len(keys) * limit))):
                if not (keys := keys[: len(keys) // 2]):
                    return  # the requests in flight may leave room for the next round
            parameters = self.dialect.parameters(self.settings, keys, left_out)
            try:
                outcome = self.server.ask(prompt, parameters, limit, min(self.model.timeout, 86_400))
                self.model._settle(worst, outcome.billed)
                if isinstance(outcome, Fault):
                    self.failures.append((outcome, (prompt, keys)))
                elif self.dialect.accepts(outcome, parameters, self.server.model):
                    self.replies.update(self.keep(keys, outcome))
                    self.retries = 0
            except Exception as error:
                self.failures.append((Fault("fatal", self.server.redact(f"{type(error).__name__}: {error}")), job))
            self.heard = monotonic()

    def recover(self, fault: Fault, job: Job) -> None:
        if fault.kind != "rejected":
            return self.pause(fault)
        prompt, keys = job
        parameters = self.dialect.parameters(self.settings, keys, ())
        if name := named_in(fault.message, parameters):
            return self.dialect.reject([name], fault.message)
        for names in suspects_in(parameters):  # blamed only if one sample then comes without them
            if not (failure := self.round([(prompt, keys[:1])], names)):
                return self.dialect.reject(names, fault.message)
            if failure[0].kind != "rejected":
                return self.pause(failure[0])
        raise InputError(f"The server refused the request: {fault.message} (Is {self.model.name} a chat model?)")

    def pause(self, fault: Fault) -> None:
        self.retries += 1
        most, backoff = 4, 2.0 ** (self.retries - 2)
        seconds = backoff if fault.wait is None else fault.wait
        if fault.kind == "limited":  # seven waits outlast a limit per minute
            most, seconds = 7, max(seconds, backoff)
        if self.retries > most or seconds > LONGEST_WAIT:
            problem = f"failed {self.retries} times" if self.retries > most else f"asks for a wait of {seconds:,.0f} s"
            raise InputError(f"The server {problem}. Run again later, or lower TOTLAB_CONCURRENCY. {fault.message}")
        self.model.notify(f"Retry {self.retries} of {most} in {seconds:.3g} s. {fault.message}")
        sleep(seconds)
