"""`factory serve` as users run it, and the config for `serve deploy`."""

import socket
from contextlib import suppress
from pathlib import Path

import openai
import psutil
import pytest
import requests
import yaml
from ray import serve
from ray.serve.context import _get_global_client
from ray.serve.schema import ServeDeploySchema
from transformers import AutoModelForCausalLM, LlamaConfig

from factory.api import KEY_VARIABLE
from factory.api.settings import ServeSettings
from factory.cluster.local import ray_session
from factory.cluster.serve import free_port
from factory.cluster.serve_pai import serve_pai
from factory.errors import FactoryError
from factory.teacher.config import TeacherConfig
from factory.tokens import load_tokenizer
from tests.support.scripted_analyst import ScriptedAnalyst
from tests.support.scripted_server import ScriptedServer
from tests.support.serving import LOOKUP, factory_serve, millions, write_reports
from tests.support.waiting import wait_for

pytestmark = pytest.mark.ray

SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
KEY = "only-in-the-environment"
REVENUE = f"{millions('Alder', 'Revenue', 2031):,}"


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    return write_reports(tmp_path_factory.mktemp("reports"))


@pytest.fixture
def teacher():
    with ScriptedServer(ScriptedAnalyst()) as server:
        yield server


def save_tiny_model(folder):
    tokenizer = load_tokenizer(SMALL_MODEL)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1}
    config = LlamaConfig(vocab_size=len(tokenizer), num_attention_heads=2, **sizes)
    config.max_position_embeddings = 1024
    AutoModelForCausalLM.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


def chat(url, model, content=LOOKUP, **options):
    client = openai.OpenAI(base_url=f"{url}/v1", api_key=KEY, max_retries=0)
    messages = [{"role": "user", "content": content}]
    return client.chat.completions.create(model=model, messages=messages, **options)


@pytest.mark.model
def test_the_command_answers_only_with_the_key_and_leaves_nothing(reports, teacher, tmp_path):
    arguments = reports, "--teacher", teacher.url, "--student", save_tiny_model(tmp_path)
    with factory_serve(*arguments, **{KEY_VARIABLE: KEY}) as served:
        url, keyed = served.url, {"Authorization": f"Bearer {KEY}"}
        assert REVENUE in chat(url, "pai").choices[0].message.content
        assert chat(url, "longpai", max_tokens=3).usage.prompt_tokens > 150
        with pytest.raises(openai.BadRequestError, match="1,024 tokens"):
            chat(url, "longpai", "Which of these companies earned most?")

        assert [*requests.get(f"{url}/-/routes", headers=keyed).json()] == ["/"]
        for path in ("/", "/-/routes", "/-/healthz"):
            assert requests.get(url + path).status_code == 401
        chunks = iter([b" " * 100_000] * 30)
        assert requests.post(f"{url}/v1/answers", chunks, headers=keyed).status_code == 413

        teacher.fault = lambda *_: "hang"
        with pytest.raises(openai.APITimeoutError):
            chat(url, "pai", LOOKUP.replace("Alder", "Birch"), timeout=2)
        wait_for(lambda: not teacher.present and teacher.occupancy[-1][1] == 0)
        assert "Birch" in str(teacher.requests[-1][1])
        wait_for(lambda: not requests.get(f"{url}/health", headers=keyed).json()["questions"])

        family = psutil.Process(served.process.pid).children(recursive=True)
        listening, words = set(), []
        for process in family:
            with suppress(psutil.NoSuchProcess):
                words += process.cmdline()
                listening |= {link.laddr.ip for link in process.net_connections()}
    assert served.process.returncode == 143
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    assert not [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
    [logs] = {Path(word.partition("=")[2]) for word in words if word.startswith("--log_dir=")}
    files = [file for file in logs.rglob("*") if file.is_file()]
    assert files
    assert not [file for file in files if KEY.encode() in file.read_bytes()]
    assert KEY not in " ".join(words)


def test_the_config_deploys_and_a_port_is_never_shared(reports, teacher, monkeypatch):
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    written = yaml.safe_load((Path(__file__).parents[2] / "jobs/serve.yaml").read_text())
    written["applications"][0]["args"] |= {"corpus": str(reports), "teacher": teacher.url}
    written["http_options"]["port"] = port = free_port("127.0.0.1")
    config = ServeDeploySchema.model_validate(written)
    settings = ServeSettings(corpus=str(reports), teacher=teacher.url)
    with ray_session():
        with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
            starting = serve_pai(settings, port=taken.getsockname()[1])
            with pytest.raises(FactoryError, match=r"\Acannot listen on .* already in use\Z"):
                starting.__enter__()

        # What the dashboard does for `serve deploy`. A private cluster has no dashboard.
        serve.start(config.proxy_location, written["http_options"])
        _get_global_client().deploy_apps(config, _blocking=True)
        wait_for(lambda: serve.status().applications["pai"].status != "DEPLOYING")
        wait_for(lambda: requests.get(f"http://127.0.0.1:{port}/health").ok)
        assert REVENUE in chat(f"http://127.0.0.1:{port}", "pai").choices[0].message.content

        with pytest.raises(FactoryError, match="already listens"):
            serve_pai(settings, port=port + 1).__enter__()
        with pytest.raises(FactoryError, match="Prefix / is being used"):
            serve_pai(settings).__enter__()
        assert [*serve.status().applications] == ["pai"]


@pytest.mark.vllm
def test_vllm_is_called_with_no_route_of_its_own(reports):
    teacher = TeacherConfig(model=SMALL_MODEL, form="vllm", device="cpu", window=2048)
    with serve_pai(ServeSettings(corpus=str(reports), teacher=teacher), port=0) as server:
        assert "Paris" in chat(server.url, "teacher", "What is the capital of France?").answer
        assert chat(server.url, "pai").usage.completion_tokens
        with pytest.raises(openai.BadRequestError, match="2,048 tokens"):
            chat(server.url, "teacher", "word " * 3000)
