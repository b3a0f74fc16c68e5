import asyncio
import time
from dataclasses import replace
from email.utils import formatdate

import pytest
from pydantic import BaseModel

from factory.errors import FactoryError, Rejected
from factory.teacher import limiter, wire
from factory.teacher.client import connect, discover
from factory.teacher.config import Endpoint, TeacherConfig
from factory.teacher.connection import Connection, Patience
from factory.teacher.protocol import Prompt
from tests.support.scripted_server import MODEL, Latency, ScriptedServer
from tests.support.web import Reply, serving


class Count(BaseModel):
    count: int


def ask(text="How many?", **fields):
    return Prompt("test", [{"role": "user", "content": text}], 50, **fields)


def three(body):
    return '{"count": 3}'


def teacher_at(server, request_seconds=30, outage_seconds=0.2, **fields):
    endpoint = Endpoint(server.url, MODEL, server.window, 100, "url")
    return connect(replace(endpoint, **fields), Patience(request_seconds, outage_seconds))


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("malformed", "malformed_reply"),
        ("cut", "cut_off_reply"),
        ("empty", "empty_reply"),
        ("reasoning_only", "reasoning_only_reply"),
    ],
)
async def test_an_unusable_reply_is_asked_for_again_then_rejected(fault, reason):
    with ScriptedServer(three, lambda body, _: None if body["seed"] else fault) as server:
        async with teacher_at(server) as teacher:
            assert await teacher.json(ask(), Count) == Count(count=3)
            assert [body["temperature"] > 0 for _, body in server.requests] == [False, True]
            server.fault = lambda *_: fault
            with pytest.raises(Rejected, match=reason):
                await teacher.json(ask(), Count)
    assert server.usage["calls"] == 2 + 3


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('```json\n{"count": 3}\n```', 3),
        ('<think>{"count": 1}</think>\n{"count": 3}', 3),
        ('Thinking, as the template opened the tag.</think>{"count": 3}', 3),
        ("<think>I never finish", "reasoning_only_reply"),
        ('{"count": "many"}', "malformed_reply"),
        ("[" * 150, "malformed_reply"),
    ],
)
async def test_json_is_validated_whatever_wraps_it(reply, expected):
    with ScriptedServer(lambda _: reply) as server:
        async with teacher_at(server) as teacher:
            try:
                result = (await teacher.json(ask(), Count)).count
            except Rejected as error:
                result = error.reason
    assert result == expected


async def test_the_reasoning_allowance_is_added_to_replies_and_taken_from_the_window():
    with ScriptedServer(three, window=1000) as server:
        async with teacher_at(server, reasoning_tokens=200) as teacher:
            await teacher.text(ask())
            assert (teacher.window, server.requests[0][1]["max_tokens"]) == (800, 250)
            with pytest.raises(Rejected, match="prompt_too_long"):
                await teacher.text(ask("word " * 700))
    assert len(server.requests) == 2


@pytest.mark.parametrize("fault", [429, 500, 502, 503, "html", "hang"])
async def test_a_passing_fault_is_retried_and_a_lasting_one_rejects_nothing(fault):
    with ScriptedServer(three, lambda _, seen: fault if seen < 2 else None) as server:
        async with teacher_at(server, request_seconds=0.3 if fault == "hang" else 30) as teacher:
            assert await teacher.text(ask()) == '{"count": 3}'
            server.fault = lambda *_: fault
            with pytest.raises(FactoryError, match="not answering"):
                await teacher.text(ask())


async def test_a_request_may_queue_behind_the_others_on_the_embedded_engine():
    with ScriptedServer(three, slots=1, latency=Latency(fixed=0.1)) as server:
        async with teacher_at(server, request_seconds=0.2, form="embedded") as teacher:
            await asyncio.gather(*(teacher.text(ask(str(n))) for n in range(5)))
    assert len(server.requests) == 5


@pytest.mark.parametrize(("status", "reason"), [(500, "teacher_error"), (400, "teacher_refused")])
async def test_a_request_is_blamed_only_while_others_succeed(status, reason):
    with ScriptedServer(three, lambda body, _: status if "poison" in str(body) else None) as server:
        async with teacher_at(server) as teacher:
            with pytest.raises(Rejected, match=reason):
                await teacher.text(ask("poison"))
            server.fault = lambda *_: status
            with pytest.raises(FactoryError):
                await teacher.text(ask("poison"))


async def test_retry_after_is_honoured():
    arrivals = []

    def fault(body, seen):
        arrivals.append(time.monotonic())
        return None if seen else 429

    with ScriptedServer(three, fault, retry_after="0.5") as server:
        async with teacher_at(server) as teacher:
            await teacher.text(ask())
            assert arrivals[1] >= arrivals[0] + 0.5
            server.retry_after = "86400"
            with pytest.raises(FactoryError, match="wait of 86400 s"):
                await teacher.text(ask("another"))


def test_retry_after_may_be_a_date():
    assert wire.retry_after(formatdate(time.time() + 600, usegmt=True)) == pytest.approx(600, 0.1)
    assert [wire.retry_after(text) for text in (None, "", "soon", "-1", "nan")] == [0] * 5


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("prompt_cache_key", "Unrecognized request argument supplied: prompt_cache_key"),
        ("max_tokens", "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
    ],
)
async def test_a_parameter_that_the_server_refuses_is_not_sent_again(name, message):
    def fault(body, _):
        return 400 if name in body else None

    with ScriptedServer(three, fault, error_message=message) as server:
        async with teacher_at(server) as teacher:
            await teacher.text(ask(prefix_key="a"))
            await teacher.text(ask(prefix_key="b"))
    assert [name in body for _, body in server.requests] == [True, False, False]


async def test_a_complaint_that_only_quotes_the_prompt_costs_no_parameter():
    def fault(body, _):
        return 400 if "top seed" in body["messages"][0]["content"] else None

    with ScriptedServer(three, fault, error_message="Invalid input: 'The top seed'") as server:
        async with teacher_at(server) as teacher:
            with pytest.raises(Rejected, match="teacher_refused"):
                await teacher.text(ask("The top seed"))
            await teacher.text(ask(seed=7))
    assert server.requests[-1][1]["seed"] == 7


def test_models_may_come_as_a_bare_list():
    with serving(lambda _: Reply(b'[{"id": "big", "context_length": 9000}]')) as (url, _):
        endpoint = discover(TeacherConfig(url=url))
    assert (endpoint.model, endpoint.window) == ("big", 9000)


async def test_concurrency_falls_to_what_the_server_takes():
    with ScriptedServer(three, slots=4, queue=0, latency=Latency(fixed=0.03)) as server:
        connection = Connection(Endpoint(server.url, MODEL, 1000, 100, "url"), Patience(30, 2))
        bodies = [wire.request_body(MODEL, ask(str(n)), 50, None) for n in range(200)]
        await asyncio.gather(*map(connection.complete, bodies))
        await connection.close()
    assert server.usage["calls"] == 200
    assert connection.limiter.limit < limiter.FIRST_LIMIT / 2


def test_the_limit_rises_to_the_ceiling_and_soon_recovers_from_an_outage():
    wide = limiter.Limiter(300)
    for _ in range(1000):
        wide.answered(time.monotonic())
    assert wide.limit == 300
    for _ in range(50):
        wide.overloaded(time.monotonic() + 1)
    assert wide.limit == 1
    for _ in range(300):
        wide.answered(time.monotonic())
    assert 210 <= wide.limit < 220


async def test_the_oldest_work_goes_first():
    narrow, served = limiter.Limiter(1), []

    async def call(priority):
        async with narrow.slot(priority):
            served.append(priority)
            await asyncio.sleep(0)

    tasks = [asyncio.create_task(call(priority)) for priority in (9, 5, 1, 7, 3)]
    await asyncio.sleep(0)
    tasks[2].cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    assert (served, narrow.in_flight) == ([9, 3, 5, 7], 0)


async def test_the_first_request_fills_the_prefix_cache_for_the_rest():
    context = "x" * 2560
    latency = Latency(fixed=0.2, prefill_tokens_a_second=20_000)
    with ScriptedServer(three, latency=latency) as server:
        async with teacher_at(server) as teacher:
            prompts = [ask(f"{context}{n}", prefix_key="a\r\nkey") for n in range(6)]
            await asyncio.gather(*map(teacher.text, prompts))
    assert server.usage["cached"] == 5 * 640
    assert server.most_present > 1
    routes = {
        (headers["x-session-id"], body["prompt_cache_key"]) for headers, body in server.requests
    }
    assert len(routes) == 1


async def test_an_error_never_repeats_the_key(monkeypatch):
    monkeypatch.setenv("KEY", "sk-secret")
    with ScriptedServer(three, lambda *_: 402, error_message="sk-secret is broke") as server:
        async with teacher_at(server, api_key_env="KEY") as teacher:
            with pytest.raises(FactoryError, match=r"\[key\] is broke"):
                await teacher.text(ask())


@pytest.mark.parametrize("ending", ["", "/v1", "/v1/", "/v1/chat/completions"])
def test_discovery_finds_the_model_and_its_window(ending):
    with ScriptedServer(three, window=9000) as server:
        endpoint = discover(TeacherConfig(url=server.url.removesuffix("/v1") + ending))
    assert (endpoint.url, endpoint.model, endpoint.window) == (server.url, MODEL, 9000)


def test_discovery_names_each_cause(closed_port, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-wrong")
    monkeypatch.delenv("UNSET", raising=False)
    with ScriptedServer(three) as server, ScriptedServer(three, key="sk-right") as locked:
        for config, cause in [
            ({"url": f"http://127.0.0.1:{closed_port}"}, "cannot reach"),
            ({"url": server.url, "model": "absent"}, "does not serve absent: it has scripted"),
            ({"url": server.url + "/elsewhere"}, "not an OpenAI-compatible server"),
            ({"url": server.url, "api_key_env": "UNSET"}, "is not set"),
            ({"url": locked.url}, "HTTP 401: check the key in OPENAI_API_KEY$"),
        ]:
            with pytest.raises(FactoryError, match=cause):
                discover(TeacherConfig(**config))
