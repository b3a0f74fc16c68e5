"""The teacher as recipes see it: a reply is usable, or it is asked for again, or it is rejected."""

import asyncio
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar
from urllib.parse import urlsplit

import aiohttp
from pydantic import BaseModel, TypeAdapter, ValidationError

from factory.errors import FactoryError, Rejected
from factory.teacher import wire
from factory.teacher.config import Endpoint, TeacherConfig
from factory.teacher.connection import Connection, Patience, open_session
from factory.teacher.protocol import Prompt, Reply
from factory.teacher.usage import Completion

ATTEMPTS = 3
RETRY_TEMPERATURE = 0.6
URL_CONCURRENCY = 320
URL_WINDOW = 32_768  # for a server that does not say
URL_REASONING_TOKENS = 4096  # only a ceiling: a model that does not think does not use it

Result = TypeVar("Result")
Send = Callable[[Prompt, wire.Body], Awaitable[Completion]]

_FENCE = re.compile(r"\A```(?:json)?(.*)```\Z", re.S)


class Client:
    """A `Teacher` over any way of sending a request."""

    def __init__(self, endpoint: Endpoint, send: Send) -> None:
        self._endpoint = endpoint
        self._send = send

    @property
    def window(self) -> int:
        return self._endpoint.window - self._endpoint.reasoning_tokens

    async def text(self, prompt: Prompt) -> str:
        return await self._ask(prompt, None, str)

    async def json(self, prompt: Prompt, schema: type[Reply]) -> Reply:
        def parse(content: str) -> Reply:
            try:
                return schema.model_validate_json(_FENCE.sub(r"\1", content))
            except ValidationError as error:
                fault = error.errors()[0]
                detail = f"{fault['msg']} at {fault['loc']} in {content[:200]!r}"
                raise Rejected("malformed_reply", detail) from None

        return await self._ask(prompt, _json_schema(schema), parse)

    async def _ask(
        self, prompt: Prompt, schema: dict[str, Any] | None, parse: Callable[[str], Result]
    ) -> Result:
        allowance = prompt.max_tokens + self._endpoint.reasoning_tokens
        attempt = 1
        while True:
            body = wire.request_body(self._endpoint.model, prompt, allowance, schema)
            completion = await self._send(prompt, body)
            try:
                return parse(_content(completion))
            except Rejected:
                if attempt == ATTEMPTS:
                    raise
            attempt += 1
            # At temperature 0 a new seed alone would give the same reply.
            prompt = replace(
                prompt,
                seed=(prompt.seed + 1_000_003) % 2**31,
                temperature=max(prompt.temperature, RETRY_TEMPERATURE),
            )


@lru_cache(maxsize=128)  # bounded, as a recipe may build a schema for each unit
def _json_schema(schema: type[BaseModel]) -> dict[str, Any]:
    return schema.model_json_schema()


def _content(completion: Completion) -> str:
    # A server with no reasoning parser leaves the thinking in; its template may open the tag.
    _, closed, content = completion.content.rpartition("</think>")
    content, opened, _ = content.partition("<think>")
    content = content.strip()
    if not content and (completion.reasoned or closed or opened):
        raise Rejected("reasoning_only_reply", "the teacher thought and gave no reply")
    if completion.finish_reason in ("length", "content_filter"):
        raise Rejected("cut_off_reply", f"{completion.finish_reason}, after {content[-200:]!r}")
    if not content:
        raise Rejected("empty_reply")
    return content


@asynccontextmanager
async def connect(endpoint: Endpoint, patience: Patience | None = None) -> AsyncIterator[Client]:
    """A teacher with no journal or budget, for use outside a run."""
    connection = Connection(endpoint, patience)
    try:
        yield Client(endpoint, lambda prompt, body: connection.complete(body, prompt.prefix_key))
    finally:
        await connection.close()


class _Model(BaseModel):
    id: str
    max_model_len: int | None = None  # vLLM and SGLang
    context_length: int | None = None  # OpenRouter and Together
    metadata: dict[str, Any] | None = None  # Ray Serve

    @property
    def window(self) -> int | None:
        served = (self.metadata or {}).get("max_request_context_length")
        return self.max_model_len or self.context_length or served


class _Models(BaseModel):
    data: list[_Model]


_LISTING: TypeAdapter[_Models | list[_Model]] = TypeAdapter(_Models | list[_Model])


def discover(config: TeacherConfig, beside: TeacherConfig | None = None) -> Endpoint:
    """Ask the server at `config.url` what it serves. A judge names the teacher it is `beside`."""
    url = (config.url or "").rstrip("/").removesuffix("/chat/completions")
    variable = _key_variable(config, beside)
    url, models = asyncio.run(_list_models(url, variable))
    names = [model.id for model in models]
    offered = wire.error_text(", ".join(names).encode(), "") or "no model"
    if config.model is None and len(models) != 1:
        raise FactoryError(f"{url} serves {offered}: choose one with `model` in the config")
    if config.model is not None and config.model not in names:
        raise FactoryError(f"{url} does not serve {config.model}: it has {offered}")
    model = models[names.index(config.model) if config.model else 0]
    window = config.window or model.window or URL_WINDOW
    reasoning = config.reasoning_tokens
    return Endpoint(
        url=url,
        model=model.id,
        window=window,
        concurrency=config.concurrency or URL_CONCURRENCY,
        form="url",
        api_key_env=variable,
        reasoning_tokens=min(URL_REASONING_TOKENS, window // 8) if reasoning is None else reasoning,
        tokenizer=config.tokenizer,
    )


def _key_variable(config: TeacherConfig, beside: TeacherConfig | None) -> str | None:
    """The default variable's key crosses no network in the clear and goes to one server only."""
    if "api_key_env" in config.model_fields_set:
        if not wire.read_key(config.api_key_env):
            raise FactoryError(f"the variable that `api_key_env` names for {config.url} is not set")
        return config.api_key_env
    parts = urlsplit(config.url or "")
    if beside and beside.url and urlsplit(beside.url).netloc != parts.netloc:
        return None
    is_private = parts.scheme == "https" or wire.is_loopback(parts.geturl())
    return config.api_key_env if is_private else None


async def _list_models(url: str, variable: str | None) -> tuple[str, list[_Model]]:
    key = wire.read_key(variable)
    url = url if urlsplit(url).path else f"{url}/v1"
    try:
        async with (
            asyncio.timeout(20),
            open_session(url) as session,
            session.get(
                f"{url}/models", headers=wire.authorisation(key), allow_redirects=False
            ) as response,
        ):
            data = await response.read()
    except (aiohttp.ClientError, TimeoutError) as error:
        cause = wire.error_text(str(error).encode(), key) or "no reply in 20 s"
        raise FactoryError(f"cannot reach the teacher at {url}: {cause}") from None
    if response.status in (401, 403):
        advice = wire.key_advice(variable)
        raise FactoryError(f"the teacher at {url} answered HTTP {response.status}: {advice}")
    try:
        listing = _LISTING.validate_json(data)  # Together gives the list bare
        return url, listing if isinstance(listing, list) else listing.data
    except ValidationError:
        raise FactoryError(
            f"{url} is not an OpenAI-compatible server: /models gave HTTP {response.status} "
            "and no list of models"
        ) from None
