"""Requests to one server, through overload and outages."""

import asyncio
import re
import time
from dataclasses import dataclass

import aiohttp
import tenacity
from pydantic_core import to_json

from factory.errors import FactoryError, Rejected
from factory.records import content_id
from factory.teacher import wire
from factory.teacher.config import Endpoint
from factory.teacher.limiter import Limiter, PrefixGate
from factory.teacher.usage import Completion
from factory.teacher.wire import Body

LONGEST_RETRY_AFTER = 900
LEAST_ATTEMPTS = 3
PROBES = 5
# Some servers refuse these by name. A call means the same without them.
_DISPENSABLE = ("prompt_cache_key", "seed", "temperature", "stop", "response_format")


@dataclass(frozen=True)
class Patience:
    request_seconds: float = 900
    outage_seconds: float = 120


class _PassingError(Exception):
    """A failure that the same request may not meet again."""

    def __init__(self, cause: str, status: int = 0) -> None:
        super().__init__(cause)
        self.status = status


class Connection:
    """Belongs to one event loop. `key` defaults to the endpoint's variable in the environment."""

    def __init__(
        self, endpoint: Endpoint, patience: Patience | None = None, key: str | None = None
    ) -> None:
        self.endpoint = endpoint
        self.limiter = Limiter(endpoint.concurrency)
        self.trouble = ""  # why the latest request failed, until one is answered
        self._patience = patience or Patience()
        # The embedded engine's requests share a CPU, so each may wait for all the others. To send
        # them again would only lose what it has read.
        sharers = endpoint.concurrency if endpoint.form == "embedded" else 1
        self._request_seconds = self._patience.request_seconds * sharers
        self._key = wire.read_key(endpoint.api_key_env) if key is None else key
        self._prefixes = PrefixGate()
        self._refused: set[str] = set()
        self._answered_at = 0.0
        self._session: aiohttp.ClientSession | None = None

    async def close(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    async def complete(self, body: Body, prefix_key: str = "", priority: int = 0) -> Completion:
        """Raises Rejected if this request is at fault and FactoryError if the server is."""
        # The embedded engine shares a prefix within a batch, and is slow on a lone request.
        async with self._prefixes.turn("" if self.endpoint.form == "embedded" else prefix_key):
            if prefix_key:
                body = body | {"prompt_cache_key": content_id(prefix_key)}
            try:
                return await self._persist(body, priority)
            except _PassingError as failure:
                if failure.status >= 500:
                    return await self._blame(body, failure)
                raise self._outage(failure) from None
            except Rejected as refusal:
                # A server may refuse everything, as for a model with no chat template.
                if refusal.reason == "teacher_refused" and not await self._answers_probe():
                    raise self._outage(refusal.detail) from None
                raise

    async def _persist(self, body: Body, priority: int) -> Completion:
        patience = self._patience.outage_seconds
        failing_since: float | None = None

        def hopeless(state: tenacity.RetryCallState) -> bool:
            nonlocal failing_since
            failure = state.outcome.exception() if state.outcome else None
            if failing_since is None:
                failing_since = time.monotonic()
            elif isinstance(failure, _PassingError) and failure.status == 429:
                failing_since = max(failing_since, self._answered_at)  # busy, not down
            waited = time.monotonic() - failing_since
            return waited > patience and state.attempt_number >= LEAST_ATTEMPTS

        retrying = tenacity.AsyncRetrying(
            retry=tenacity.retry_if_exception_type(_PassingError),
            wait=tenacity.wait_random_exponential(multiplier=0.25, max=min(20, patience / 8)),
            stop=hopeless,
            reraise=True,
        )
        return await retrying(self._attempt, body, priority)

    async def _blame(self, body: Body, failure: _PassingError) -> Completion:
        """Reject a request only if it keeps failing between trivial ones that succeed."""
        for _ in range(PROBES):
            if not await self._answers_probe():
                raise self._outage(failure) from None
            try:
                return await self._attempt(body, -1)
            except _PassingError as again:
                # Gateways answer 502 to 504 for a server in trouble, whatever the request.
                if again.status != 500:
                    raise self._outage(again) from None
        raise Rejected("teacher_error", str(failure))

    async def _answers_probe(self) -> bool:
        messages = [{"role": "user", "content": "Hello"}]
        try:
            await self._attempt(
                {"model": self.endpoint.model, "messages": messages, "max_tokens": 16}, -1
            )
        except (_PassingError, Rejected):
            return False
        return True

    def _outage(self, cause: object) -> FactoryError:
        return FactoryError(f"the teacher at {self.endpoint.url} is not answering: {cause}")

    async def _attempt(self, body: Body, priority: int) -> Completion:
        async with self.limiter.slot(priority):
            sent_at = time.monotonic()
            try:
                completion = await self._post(body)
            except _PassingError as failure:
                self.trouble = str(failure)
                if failure.status in (0, 408, 429, 503, 504, 529):
                    self.limiter.overloaded(sent_at)
                raise
            self.trouble, self._answered_at = "", time.monotonic()
            self.limiter.answered(sent_at)
            return completion

    async def _post(self, whole: Body, suspects: frozenset[str] = frozenset()) -> Completion:
        unsent = self._refused | suspects
        body = {name: value for name, value in whole.items() if name not in unsent} | (
            {"max_completion_tokens": whole["max_tokens"]} if "max_tokens" in unsent else {}
        )
        try:
            async with asyncio.timeout(self._request_seconds):
                status, data, retry_after = await self._exchange(body)
        except TimeoutError:
            raise _PassingError(f"no reply in {self._request_seconds:g} s") from None
        except aiohttp.ClientError as error:
            raise _PassingError(wire.error_text(str(error).encode(), self._key)) from None
        if status != 200:
            text = wire.error_text(data, self._key)
            failure = self._failure(status, text, retry_after)
            is_refusal = isinstance(failure, Rejected) and failure.reason == "teacher_refused"
            if is_refusal and (named := _parameters_named(text) & body.keys()):
                return await self._post(whole, suspects | named)
            raise failure
        # Not before it helped: a complaint may only be quoting a prompt about "temperature".
        self._refused |= suspects
        try:
            completion = wire.read_completion(data, body)
        except ValueError:
            text = wire.error_text(data, self._key)
            raise _PassingError(f"its reply is no chat completion: {text}", 500) from None
        if completion.finish_reason in ("abort", "error"):  # vLLM, when its engine stops
            raise _PassingError("it broke off its reply", 500)
        return completion

    async def _exchange(self, body: Body) -> wire.Exchange:
        headers = {"Content-Type": "application/json"} | wire.authorisation(self._key)
        if "prompt_cache_key" in body:  # OpenAI routes by the field, Ray Serve by this header
            headers["x-session-id"] = body["prompt_cache_key"]
        self._session = self._session or open_session(self.endpoint.url)
        async with self._session.post(
            f"{self.endpoint.url}/chat/completions",
            data=aiohttp.BytesPayload(to_json(body)),
            headers=headers,
            allow_redirects=False,
        ) as response:
            data = await response.read()
        return wire.Exchange(response.status, data, response.headers.get("Retry-After"))

    def _failure(self, status: int, text: str, retry_after: str | None) -> Exception:
        url = self.endpoint.url
        cause = f"HTTP {status} {text}"
        if status == 413 or (status in (400, 422, 500) and wire.TOO_LONG.search(text)):
            return Rejected("prompt_too_long", cause)
        if status in (400, 422):
            return Rejected("teacher_refused", cause)
        if status in (401, 403):
            advice = wire.key_advice(self.endpoint.api_key_env)
            return FactoryError(f"the teacher at {url} answered HTTP {status}: {advice}")
        # Serve answers 404 while it brings an application back.
        if status < 500 and status not in (404, 408, 409, 429):
            return FactoryError(f"the teacher at {url} answered {cause}")
        wait = wire.retry_after(retry_after)
        if wait > LONGEST_RETRY_AFTER:
            return FactoryError(f"the teacher at {url} asks for a wait of {wait:.0f} s: {cause}")
        self.limiter.pause(wait)
        return _PassingError(cause, status)


def _parameters_named(complaint: str) -> set[str]:
    named = {name for name in _DISPENSABLE if re.search(rf"\b{name}\b", complaint)}
    return named | {"max_tokens"} if "max_completion_tokens" in complaint else named


def open_session(url: str) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        # Idle connections go before uvicorn's 5 s, so no request meets one that is closing.
        connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=4),
        timeout=aiohttp.ClientTimeout(total=None, sock_connect=30),
        proxy=wire.proxy_for(url),
    )
