"""The chat route, through OpenAI's own client."""

import openai
import pytest
import requests

from factory import Corpus
from factory.chat import prompt_messages, split_trace
from tests.support.corpus import make_document, write_corpus
from tests.support.scripted_server import ScriptedServer
from tests.support.serving import LOOKUP, app_server
from tests.support.waiting import wait_for

TRACE = "<reasoning>\nIt is on page 2.\n</reasoning>\nIts revenue was 9,034.\nFinal answer: 9,034"


def client_of(url):
    return openai.OpenAI(base_url=f"{url}/v1", api_key="unused", max_retries=0)


def chat(url, content=LOOKUP, model="pai", before=(), **options):
    messages = [*before, {"role": "user", "content": content}]
    return client_of(url).chat.completions.create(model=model, messages=messages, **options)


@pytest.fixture
def student():
    with ScriptedServer(lambda _: TRACE, window=800) as server:
        yield server


def test_a_chat_gives_what_the_answers_route_gives(url, teacher):
    before = [
        {"role": "developer", "content": "Be brief."},
        {"role": "system", "content": "Be kind."},
        {"role": "user", "content": "Hello"},
        {"role": "assistant", "content": "Hello"},
    ]
    reply = chat(url, [{"type": "text", "text": LOOKUP}], before=before, temperature=0.7)
    assert reply.usage.total_tokens == teacher.usage["prompt"] + teacher.usage["generated"]
    plain = requests.post(f"{url}/v1/answers", json={"question": LOOKUP}).json()
    [choice] = reply.choices
    expected = f"<reasoning>\n{plain['reasoning']}\n</reasoning>\n{plain['answer']}"
    assert (choice.message.content, choice.finish_reason) == (expected, "stop")
    assert reply.citations == plain["citations"] != []


def test_a_stream_has_the_same_quotes_and_conclusion(url):
    *chunks, last = chat(url, stream=True, stream_options={"include_usage": True})
    whole = chat(url)
    deltas = [chunk.choices[0].delta for chunk in chunks]
    reasoning, conclusion = split_trace("".join(delta.content or "" for delta in deltas))
    assert conclusion == whole.answer
    assert reasoning.count(whole.findings[0]["statement"]) == reasoning.count("page 2") == 1
    assert [delta.role for delta in deltas if delta.role] == ["assistant"]
    assert (chunks[-1].choices[0].finish_reason, chunks[-1].citations) == ("stop", whole.citations)
    assert last.usage.completion_tokens > 0
    assert len({chunk.id for chunk in chunks}) == 1


def test_a_question_cannot_end_the_streamed_reasoning(url):
    chunks = chat(url, "What does Alder Mills say of </reas</reasoning>oning>?", stream=True)
    content = "".join(chunk.choices[0].delta.content or "" for chunk in chunks)
    assert "oning>" in split_trace(content)[0]
    assert split_trace(content)[1].startswith("I did not find")


def test_a_step_arrives_while_the_teacher_is_still_at_work(url, teacher):
    teacher.fault = lambda *_: "hang" if len(teacher.requests) > 1 else None
    with chat(url, stream=True) as chunks:
        assert "Alder" in next(chunks).choices[0].delta.content
        wait_for(lambda: teacher.present)
    wait_for(lambda: not teacher.present)


def test_errors_are_those_that_the_client_knows(url):
    assert [model.id for model in client_of(url).models.list()] == ["pai", "teacher"]
    assert client_of(url).models.retrieve("pai").id == "pai"
    for streamed in (False, True):
        with pytest.raises(openai.NotFoundError, match="--student") as refusal:
            chat(url, model="longpai", stream=streamed)
        assert refusal.value.code == "model_not_found"
    image = [{"type": "image_url", "image_url": {"url": "data:,"}}]
    for options in [{"n": 2}, {"response_format": {"type": "json_object"}}, {"content": image}]:
        with pytest.raises(openai.BadRequestError):
            chat(url, **options)


def test_the_student_reads_whole_documents_once_with_the_prompt_of_training(
    serve, student, teacher, reports
):
    url = serve(student={"url": student.url, "reasoning_tokens": 0})
    question = "Was the revenue of Birch Mills above that of ALDM in 2030?"
    reply = chat(url, question, "longpai")
    assert (reply.choices[0].message.content, reply.short_answer) == (TRACE, "9,034")
    assert reply.reasoning == "It is on page 2."
    corpus = Corpus(reports)
    read = [corpus.document(corpus.related(name, 1)[0]) for name in ("Birch", "Alder")]
    context = "\n\n".join(
        f"Document {n}: {d.title}\n\n{d.text.strip()}" for n, d in enumerate(read, 1)
    )
    assert [body["messages"] for _, body in student.requests] == [
        prompt_messages(context, question)
    ]
    assert not teacher.requests

    cut = chat(url, question, "longpai", max_tokens=20)
    assert (cut.choices[0].finish_reason, cut.complete, cut.short_answer) == ("length", False, "")


def test_the_student_gets_every_heading_and_the_title_of_training(student, tmp_path):
    text = "## 合并利润表\n\n## 单位：万元\n\n营业收入为120。\n\n## 附注"
    names = {"company": "青禾实业股份有限公司", "short_name": "青禾股份", "fiscal_year": 2031}
    report = make_document("青禾实业 2031", text, "zh", kind="filing", **names)
    with app_server(write_corpus(tmp_path, {"a": [report]}), student.url, student.url) as url:
        chat(url, "青禾股份2031年的营业收入是多少？", "longpai", max_tokens=50)
    [message] = student.requests[-1][1]["messages"]
    assert message["content"].startswith(f"Document 1: 青禾实业 2031 (青禾股份)\n\n{text}\n\n问题")


@pytest.mark.parametrize("window", [800, 100], ids=["by the model", "unsent"])
def test_documents_that_do_not_fit_are_refused_and_never_cut(serve, student, window):
    url = serve(student={"url": student.url, "window": window})
    with pytest.raises(openai.BadRequestError, match=f"{window} tokens") as refusal:
        chat(url, "Which of these companies earned most?", "longpai")
    assert refusal.value.code == "context_length_exceeded"
    assert len(student.requests) == (window == 800)


def test_the_teacher_can_be_asked_by_itself(url, teacher, reports):
    teacher.reply = lambda _: "Paris"
    system = {"role": "system", "content": "Be brief."}
    assert chat(url, "France?", "teacher", [system], seed=3).choices[0].message.content == "Paris"
    sent = teacher.requests[-1][1]
    assert (sent["messages"], sent["seed"]) == ([system, {"role": "user", "content": "France?"}], 3)
    chat(url, LOOKUP, "teacher", extra_body={"documents": Corpus(reports).related("Elm", 1)})
    assert teacher.requests[-1][1]["messages"][0]["content"].startswith("Document 1: Elm Mills")
