"""A worker: runs the units it is dealt, all at once, and reports each call and outcome."""

import asyncio
import hashlib
import math
import time
import traceback
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NoReturn

import tenacity
from pydantic_core import to_json

from factory.errors import FactoryError, Rejected
from factory.recipes import mail as post
from factory.recipes.exclusion import Exclusions
from factory.recipes.protocol import Outcome, Recipe
from factory.recipes.threads import POSITION, OldestFirst
from factory.records import Reject
from factory.store.outages import through_outage
from factory.teacher import wire
from factory.teacher.budget import Budget
from factory.teacher.client import Client
from factory.teacher.config import Endpoint
from factory.teacher.connection import Connection, Patience
from factory.teacher.journal import Call
from factory.teacher.protocol import Prompt
from factory.teacher.usage import Completion

INTERNAL_ERROR = "internal_error"
FRAMES_KEPT = 5
GATHER_SECONDS = 0.25  # for which calls wait to share a parcel, as each parcel costs the driver
# These say nothing of the unit that met them, so they stop the run and reject nothing.
_FATAL = (FactoryError, OSError, MemoryError, ImportError)


@dataclass
class Job:
    """What every worker starts with."""

    recipe: Recipe
    endpoints: list[Endpoint]  # the teacher, then the judge if it is another model
    patience: Patience
    exclusions: Exclusions | None
    lanes: int


def work(job: Job, lane: int, mail: post.Mail) -> None:
    """Returns when the driver says stop."""
    asyncio.run(_Worker(job, lane, mail).serve())


class _Worker:
    def __init__(self, job: Job, lane: int, mail: post.Mail) -> None:
        self.job, self.lane, self.mail = job, lane, mail
        self.connections: list[Connection] = []
        self.budget = Budget(0)
        self._outbox: list[post.Report] = []
        self._urgent = asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        # Its own threads: the recipe may keep all of the loop's busy.
        self._couriers = ThreadPoolExecutor(2)

    def report(self, message: post.Report) -> None:
        self._outbox.append(message)
        if not isinstance(message, Call):
            self._urgent.set()

    async def serve(self) -> None:
        asyncio.get_running_loop().set_default_executor(OldestFirst())
        with self._couriers:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._send_reports())
                await self._obey_orders()
                for task in self._tasks:
                    task.cancel()
                await asyncio.gather(*self._tasks, return_exceptions=True)
                for connection in self.connections:
                    await connection.close()
                self.report(post.Left(self.lane))

    async def _send_reports(self) -> None:
        reports: list[post.Report] = []
        while not any(isinstance(report, post.Left) for report in reports):
            with suppress(TimeoutError):
                async with asyncio.timeout(GATHER_SECONDS):
                    await self._urgent.wait()
            self._urgent.clear()
            reports, self._outbox = self._outbox, []
            if reports:
                await asyncio.get_running_loop().run_in_executor(
                    self._couriers, post.send, self.mail, post.DRIVER, reports
                )

    async def _obey_orders(self) -> None:
        address, told_at = uuid.uuid4().hex, -math.inf
        while True:
            if time.monotonic() - told_at >= 1:
                trouble = max((connection.trouble for connection in self.connections), default="")
                self.report(post.Present(self.lane, address, trouble))
                told_at = time.monotonic()
            orders = await asyncio.get_running_loop().run_in_executor(
                self._couriers, post.receive, self.mail, address, 1.0
            )
            for order in orders:
                match order:
                    case post.Welcome() if not self.connections:
                        self._connect(order)
                    case post.Assign():
                        task = asyncio.create_task(self._run_unit(order))
                        self._tasks.add(task)
                        task.add_done_callback(self._tasks.discard)
                    case post.Hold(seconds):
                        for connection in self.connections:
                            connection.limiter.pause(seconds)
                    case post.Stop():
                        return

    def _connect(self, welcome: post.Welcome) -> None:
        self.budget = Budget(welcome.budget)
        for endpoint, key in zip(self.job.endpoints, welcome.keys, strict=True):
            share = replace(endpoint, concurrency=max(1, endpoint.concurrency // self.job.lanes))
            self.connections.append(Connection(share, self.job.patience, key))

    async def _run_unit(self, order: post.Assign) -> None:
        POSITION.set(order.position)
        teachers = [
            Client(connection.endpoint, _UnitCalls(self, connection, order).send)
            for connection in self.connections
        ]
        try:
            retrying = tenacity.AsyncRetrying(**through_outage(self.job.patience.outage_seconds))
            outcome: Outcome = await retrying(self._curate, order.unit, teachers)
            if self.job.exclusions and outcome.samples:
                outcome = await asyncio.to_thread(self.job.exclusions.apply, outcome)
        except Exception as error:
            if isinstance(error, _FATAL):
                self.report(post.Failed(str(error) or type(error).__name__))
                return
            outcome = Outcome(rejects=[_reject(order.unit, error)])
        self.report(post.Finished(order.position, outcome))

    async def _curate(self, unit: str, teachers: list[Client]) -> Outcome:
        try:
            return await self.job.recipe.curate(unit, teachers[0], teachers[-1])
        except ExceptionGroup as group:
            raise _gravest(group) from None


class _UnitCalls:
    """One unit's way to one teacher: from the journal if it can be, else within the budget."""

    def __init__(self, worker: _Worker, connection: Connection, order: post.Assign) -> None:
        self._worker, self._connection, self._position = worker, connection, order.position
        self._paid = {call.key: call.completion for call in order.calls}
        self._turns: dict[str, asyncio.Lock] = {}

    async def send(self, prompt: Prompt, body: wire.Body) -> Completion:
        key = hashlib.sha256(to_json(body)).hexdigest()[:32]
        # Equal requests get one reply, as they will when the journal answers them.
        async with self._turns.setdefault(key, asyncio.Lock()):
            if key not in self._paid:
                self._paid[key] = completion = await self._pay(prompt, body)
                self._worker.report(Call(self._position, key, prompt.stage, completion))
        return self._paid[key]

    async def _pay(self, prompt: Prompt, body: wire.Body) -> Completion:
        budget, spent = self._worker.budget, 0
        most = wire.estimate_prompt(body) + body["max_tokens"]
        if not await budget.reserve(most):
            await self._halt(post.OutOfBudget(self._position))
        try:
            completion = await self._connection.complete(body, prompt.prefix_key, self._position)
            spent = completion.usage.tokens
            return completion
        except FactoryError as error:
            await self._halt(post.Failed(str(error)))
        finally:
            budget.charge(most, spent)

    async def _halt(self, report: post.Report) -> NoReturn:
        """Wait to be cancelled. A recipe could catch an exception and call the input bad."""
        self._worker.report(report)
        while True:
            await asyncio.Future()


def _gravest(error: Exception) -> Exception:
    while isinstance(error, ExceptionGroup):
        error = (error.subgroup(_FATAL) or error).exceptions[0]
    return error


def _reject(unit: str, error: Exception) -> Reject:
    if isinstance(error, Rejected):
        return Reject(unit, "unit", error.reason, error.detail)
    frames = reversed(traceback.extract_tb(error.__traceback__)[-FRAMES_KEPT:])
    where = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return Reject(unit, "unit", INTERNAL_ERROR, f"{error!r:.500} at {where}")
