"""The HTTP contract, against a scripted teacher."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
import requests

from factory import Corpus
from factory.api import stream
from factory.pai.agent import Pai
from factory.pai.answer import Step
from tests.support.scripted_server import ScriptedServer
from tests.support.serving import LOOKUP, NAMES, app_server, millions
from tests.support.waiting import wait_for


def ask(url, question=LOOKUP, timeout=60, **fields):
    body = {"question": question, **fields}
    return requests.post(f"{url}/v1/answers", json=body, stream=True, timeout=timeout)


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


def events(response):
    blocks = [block.split("\n") for block in response.text.strip().split("\n\n")]
    return [(block[0][7:], json.loads(block[1][6:])) for block in blocks if len(block) == 2]


def documents(url, **query):
    return requests.get(f"{url}/v1/documents", params=query).json()


def test_an_answer_cites_its_page_and_counts_its_own_tokens(url, reports, teacher):
    reply = ask(url).json()
    figure = f"{millions('Alder', 'Revenue', 2031):,}"
    assert figure in reply["answer"]
    assert figure in reply["reasoning"]
    [citation], [finding] = reply["citations"], reply["findings"]
    report = Corpus(reports).document(citation["document_id"])
    assert (report.company, citation["page"]) == ("Alder Mills Inc.", 2)
    assert citation["quote"] in finding["passage"]
    assert citation["quote"] in report.text
    assert finding["tagged"]["agrees"]
    assert reply["usage"]["generated"] == teacher.usage["generated"] > 0


def test_a_figure_that_differs_from_its_tag_shows_both(url):
    reply = ask(url, LOOKUP.replace("Alder", "Larch")).json()
    printed = millions("Larch", "Revenue", 2031)
    tagged = reply["findings"][0]["tagged"]
    assert (int(tagged["read"]), int(tagged["value"])) == (printed * 10**6, (printed + 1) * 10**6)
    assert f"{printed + 1:,}" in reply["answer"]
    assert f"{printed:,}" in reply["reasoning"]


def test_only_the_documents_named_are_read(url):
    [birch] = documents(url, q="birch")["data"]
    reply = ask(url, documents=[birch["id"]]).json()
    assert (reply["complete"], reply["citations"]) == (False, [])


def test_a_stream_has_the_steps_and_then_the_same_reply(url):
    *steps, (name, reply) = events(ask(url, stream=True))
    assert {name for name, _ in steps} == {"step"}
    assert "finding" in {step["kind"] for _, step in steps}
    assert (name, reply | {"usage": 0}) == ("answer", ask(url).json() | {"usage": 0})


def test_a_silent_stream_has_heartbeats_and_then_its_error(serve, teacher, monkeypatch):
    monkeypatch.setattr(stream, "HEARTBEAT_SECONDS", 0.01)
    teacher.fault = lambda *_: "hang"
    url = serve(answer_seconds=0.3)
    response = ask(url, stream=True)
    assert ": working\n\n" in response.text
    name, body = events(response)[-1]
    assert (name, body["error"]["code"]) == ("error", "answer_timeout")
    assert refusal(ask(url)) == (504, "answer_timeout")


def test_unusable_replies_and_faults_of_the_server_are_not_answers(url, teacher, monkeypatch):
    teacher.fault = lambda *_: "malformed"
    assert refusal(ask(url)) == (502, "malformed_reply")

    async def fail(self, question, documents, on_step):
        on_step(Step("search", "Looking"))
        raise KeyError("private")

    monkeypatch.setattr(Pai, "answer", fail)
    assert refusal(ask(url)) == (500, "internal_error")
    response = ask(url, stream=True)
    assert [name for name, _ in events(response)] == ["step", "error"]
    assert "private" not in response.text


def test_documents_come_in_pages_and_can_be_searched(url):
    pages = [documents(url, offset=offset, limit=4) for offset in (0, 4, 8, 10**30)]
    assert [page["has_more"] for page in pages] == [True, True, False, False]
    assert [row["title"].split()[0] for page in pages for row in page["data"]] == NAMES
    assert [row["ticker"] for row in documents(url, q="2031 cedm")["data"]] == ["CEDM"]
    assert documents(url, q=".*")["total"] == 0
    assert requests.get(f"{url}/v1/documents?limit=0").status_code == 400


def test_bad_requests_are_refused_without_a_call(url, teacher):
    for fields, expected in [
        ({"question": " \n"}, (400, "bad_question")),
        ({"question": "half \ud83d"}, (400, "bad_question")),
        ({"question": 7}, (400, "malformed_request")),
        ({"question": "why " * 2000}, (413, "question_too_long")),
        ({"documents": ["absent"]}, (400, "document_not_found")),
        ({"documents": ["absent"], "stream": True}, (400, "document_not_found")),
        ({"documents": ["absent"], "model": "teacher"}, (400, "document_not_found")),
        ({"documents": []}, (400, "malformed_request")),
        ({"document": ["misspelt"]}, (400, "malformed_request")),
        ({"model": "longpai"}, (404, "model_not_found")),
    ]:
        assert refusal(ask(url, **fields)) == expected, fields
    as_json = {"Content-Type": "application/json"}
    for data, headers, status in [
        (b"{", as_json, 400),
        (b"\xff", as_json, 400),
        (b"[" * 100_000, as_json, 400),
        (b'{"question": "a form can send this"}', {"Content-Type": "text/plain"}, 415),
    ]:
        assert refusal(requests.post(f"{url}/v1/answers", data, headers=headers))[0] == status
    assert not teacher.requests


@pytest.mark.parametrize("body", [b" " * 3000, iter([b" " * 500] * 6)], ids=["sized", "chunked"])
def test_an_oversized_body_gets_413(serve, body):
    response = requests.post(f"{serve(max_request_bytes=2000)}/v1/answers", body)
    assert refusal(response) == (413, "request_too_large")


@pytest.mark.parametrize("streamed", [False, True])
def test_overload_is_refused_until_a_client_leaves_and_so_ends_its_calls(serve, teacher, streamed):
    url = serve(max_questions=1)
    teacher.fault = lambda *_: "hang"
    body = json.dumps({"question": LOOKUP, "stream": streamed})
    with socket.create_connection(("127.0.0.1", urlsplit(url).port)) as client:
        client.sendall(
            "POST /v1/answers HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        wait_for(lambda: teacher.present)
        busy = ask(url, stream=streamed)
        assert (*refusal(busy), busy.headers["Retry-After"]) == (429, "overloaded", "5")
        assert requests.get(f"{url}/health").json()["questions"] == 1
    wait_for(lambda: not teacher.present)
    teacher.fault = lambda *_: None
    assert ask(url).json()["complete"]


@pytest.mark.parametrize("spared", [0, 1], ids=["from the start", "midway"])
@pytest.mark.parametrize("status", [500, 503])
def test_a_failing_teacher_gives_503_and_nothing_is_remembered(serve, teacher, status, spared):
    url = serve(outage_seconds=0.05)
    analyst = teacher.reply  # the client's probe is answered, so only these prompts seem at fault
    teacher.reply = lambda body: analyst(body) if analyst.knows(body) else "Hello"
    teacher.fault = lambda body, _: (
        status if len(teacher.requests) > spared and analyst.knows(body) else None
    )
    response = ask(url)
    assert (*refusal(response), response.headers["Retry-After"]) == (503, "model_unavailable", "5")
    teacher.fault = lambda *_: None
    assert ask(url).json()["complete"]


def test_a_teacher_that_is_gone_gives_503(reports):
    teacher = ScriptedServer(str).__enter__()
    with app_server(reports, teacher.url, outage_seconds=0.05) as url:
        teacher.__exit__()
        assert refusal(ask(url)) == (503, "model_unavailable")


def test_clients_at_once_get_their_own_answers(url):
    with ThreadPoolExecutor(len(NAMES)) as pool:
        replies = pool.map(lambda name: ask(url, LOOKUP.replace("Alder", name)).json(), NAMES[:-1])
    for name, reply in zip(NAMES[:-1], replies, strict=True):
        assert f"{millions(name, 'Revenue', 2031):,}" in reply["answer"]


def test_the_openapi_file_describes_the_routes(url):
    described = requests.get(f"{url}/openapi.json").json()
    assert {"/v1/answers", "/v1/chat/completions", "/v1/documents"} < described["paths"].keys()
    reply = described["components"]["schemas"]["Reply"]["properties"]
    assert {"answer", "reasoning", "findings", "citations"} < reply.keys()
