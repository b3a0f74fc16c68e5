"""What the pipeline assumes of a served teacher, checked with OpenAI's own client."""

import asyncio
import json
from typing import Literal

import openai
import pytest
import ray
from pydantic import BaseModel, Field
from ray import serve

from factory.cluster.serve import serve_teacher
from factory.cluster.teacher_apps import remove_abandoned
from factory.teacher.config import TeacherConfig
from factory.teacher.connection import Connection
from factory.teacher.protocol import Prompt
from factory.teacher.wire import request_body
from tests.support.ray import ray_cluster  # noqa: F401

pytestmark = [pytest.mark.ray, pytest.mark.model]

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
WINDOW = 2048
FORMS = {
    "embedded": {"form": "embedded"},
    "vllm": {"form": "vllm", "device": "cpu"},
}
COUNT = "Count from 1 to 30: 1, 2, 3, 4,"


@pytest.fixture(scope="module", params=["embedded", pytest.param("vllm", marks=pytest.mark.vllm)])
def endpoint(request, ray_cluster):  # noqa: F811
    with serve_teacher(TeacherConfig(model=MODEL, window=WINDOW, **FORMS[request.param])) as served:
        yield served


@pytest.fixture
def client(endpoint):
    with openai.OpenAI(base_url=endpoint.url, api_key="unused", max_retries=0) as opened:
        yield opened


def ask(client, text, **options):
    options = {"model": MODEL, "max_tokens": 16, "temperature": 0} | options
    return client.chat.completions.create(messages=[{"role": "user", "content": text}], **options)


def content(reply):
    return reply.choices[0].message.content


def test_lists_the_model_and_its_window(client):
    [model] = client.models.list().data
    card = model.model_dump()
    assert card["id"] == MODEL
    # vLLM's own field, or the one that ray.serve.llm puts in its place.
    assert (card.get("max_model_len") or card["metadata"]["max_request_context_length"]) == WINDOW


def test_answers_and_counts_tokens(client):
    reply = ask(client, "What is the capital of France?", max_tokens=60)
    assert "Paris" in content(reply)
    assert reply.choices[0].finish_reason == "stop"
    assert reply.usage.prompt_tokens == 37
    assert reply.usage.total_tokens == 37 + reply.usage.completion_tokens


def test_says_when_a_reply_is_cut_off(client):
    reply = ask(client, COUNT, max_tokens=3)
    assert (reply.choices[0].finish_reason, reply.usage.completion_tokens) == ("length", 3)


def test_ends_before_a_stop_string(client):
    reply = ask(client, "What is the capital of France?", stop=["never said", "ce is"])
    assert content(reply) == "The capital of Fran"
    assert reply.choices[0].finish_reason == "stop"


def test_a_seed_fixes_a_sampled_reply(client):
    def story(seed):
        return content(ask(client, "Tell a story.", temperature=1, seed=seed, max_tokens=12))

    story(0)  # so that each reply compared starts from the same cached prompt
    assert story(1) == story(1) != story(2)


class City(BaseModel):
    name: str = Field(max_length=20)
    size: Literal["hamlet", "megalopolis"]
    districts: int = Field(ge=3, le=9)


def test_enforces_a_json_schema(client):
    schema = {"name": "city", "schema": City.model_json_schema() | {"additionalProperties": False}}
    form = {"type": "json_schema", "json_schema": schema}
    reply = ask(client, "Write a poem about Paris.", response_format=form, max_tokens=200)
    assert reply.choices[0].finish_reason == "stop"
    assert list(json.loads(content(reply))) == ["name", "size", "districts"]
    City.model_validate_json(content(reply))


@pytest.mark.parametrize(("words", "max_tokens"), [(WINDOW, 1), (WINDOW - 100, 200)])
def test_refuses_what_passes_the_window_and_lives_on(client, words, max_tokens):
    with pytest.raises(openai.BadRequestError, match="maximum context length"):
        ask(client, "word " * words, max_tokens=max_tokens)
    assert content(ask(client, COUNT, max_tokens=2))


def test_refuses_an_unknown_model(client):
    with pytest.raises(openai.NotFoundError):
        ask(client, COUNT, model="another")


async def test_questions_that_share_a_context_pay_for_it_once(endpoint):
    context = " ".join(f"Tower {number} is {number * 7} metres tall." for number in range(70))
    connection = Connection(endpoint, None)

    async def question(number):
        messages = [{"role": "user", "content": f"{context}\nHow tall is tower {number}?"}]
        prompt = Prompt("trace", messages, max_tokens=4, prefix_key="towers")
        return await connection.complete(request_body(MODEL, prompt, 4, None), prompt.prefix_key)

    try:
        replies = await asyncio.gather(*map(question, range(8)))
    finally:
        await connection.close()
    first, *rest = (reply.usage for reply in replies)
    print("prompt and cached tokens:", [(usage.prompt, usage.cached) for usage in (first, *rest)])
    assert first.cached < 0.1 * first.prompt
    # vLLM on a CPU caches whole blocks of 128 tokens.
    assert all(usage.prompt - usage.cached < 128 + 16 for usage in rest)


def test_only_the_teachers_of_jobs_that_have_ended_are_removed(endpoint, monkeypatch):
    removed, [job] = [], ray._private.state.jobs()
    monkeypatch.setattr(serve, "delete", removed.append)
    remove_abandoned()
    assert removed == []
    monkeypatch.setattr(ray._private.state, "jobs", lambda: [job | {"IsDead": True}])
    remove_abandoned()
    assert removed == [endpoint.url.split("/")[-2]]
