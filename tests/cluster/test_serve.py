"""Which teacher is chosen for which cluster. No GPU is involved: the nodes are described."""

from contextlib import nullcontext

import pytest
from pydantic import ValidationError

from factory.cluster import capacity, serve
from factory.cluster.capacity import Fit, NodeKind, fit_model, scalable_nodes
from factory.cluster.serve import choose_teacher
from factory.cluster.serve_vllm import llm_config
from factory.errors import FactoryError
from factory.teacher.config import PAPER_MODEL, TeacherConfig
from factory.teacher.model_card import ModelCard, read_model_card
from factory.tokens import EMBEDDED_MODEL

SMALL = ModelCard("llama", 8192, None, heads=32, weight_bytes=3_400_000_000, thinks=False)


def gpus(kind, each, nodes=1):
    return NodeKind({"GPU": each, f"accelerator_type:{kind}": 1}, nodes)


@pytest.fixture
def cluster(monkeypatch):
    nodes = []
    monkeypatch.setattr(serve, "ray_session", nullcontext)
    monkeypatch.setattr(serve, "find_spec", lambda name: True)
    monkeypatch.setattr(serve, "read_model_card", lambda model: SMALL)
    monkeypatch.setattr(capacity, "gpu_nodes", lambda: nodes)
    monkeypatch.setattr(capacity, "cpu_nodes", lambda: [NodeKind({"CPU": 2, "memory": 16e9}, 1)])
    return nodes


@pytest.mark.parametrize(
    ("nodes", "asked", "form", "model"),
    [
        ([], {}, "embedded", EMBEDDED_MODEL),
        ([gpus("T4", 1)], {}, "embedded", EMBEDDED_MODEL),
        ([gpus("H100", 1)], {}, "vllm", PAPER_MODEL),
        ([], {"gpus": 8}, "vllm", PAPER_MODEL),
        ([gpus("T4", 1)], {"model": "small"}, "vllm", "small"),
        ([gpus("H100", 8)], {"form": "embedded"}, "embedded", EMBEDDED_MODEL),
        ([gpus("H100", 8)], {"url": "http://127.0.0.1/v1"}, "url", None),
    ],
)
def test_the_teacher_suits_the_cluster(cluster, nodes, asked, form, model):
    cluster += nodes
    chosen = choose_teacher(TeacherConfig(**asked))
    assert (chosen.form, chosen.model) == (form, model)
    assert choose_teacher(chosen) == chosen


@pytest.mark.parametrize(
    ("nodes", "asked", "cause"),
    [
        ([], {"model": PAPER_MODEL}, "65 GB of weights"),
        ([], {"form": "vllm"}, "never fit on the 0 GPU"),
        ([gpus("T4", 2)], {"model": PAPER_MODEL}, "2 GPU.*65.3 GB.*2 × 16 GB × 82% = 26.2 GB"),
        ([gpus("H100", 2)], {"tensor_parallel": 4}, "2 GPU.*take 1 × 4 = 4"),
        ([gpus("H100", 2)], {"min_replicas": 3}, "never fit.*take 3 × 1 = 3"),
        ([gpus("H100", 8)], {"tensor_parallel": 3}, "must divide the 64 heads"),
        ([], {"window": 9000}, "can take 8192"),
    ],
)
def test_what_can_never_run_is_refused_at_once(cluster, nodes, asked, cause):
    cluster += nodes
    with pytest.raises(FactoryError, match=cause):
        choose_teacher(TeacherConfig(**asked))


def test_a_judge_needs_gpus_that_the_teacher_does_not_hold(cluster):
    cluster.append(gpus("H100", 1))
    serve.check_fit(TeacherConfig(), None)
    with pytest.raises(FactoryError, match="judge can never fit"):
        serve.check_fit(TeacherConfig(), TeacherConfig(model="judge"))
    assert serve._gpus_held == []


@pytest.mark.parametrize(
    ("nodes", "fit"),
    [
        ([gpus("H100", 8, nodes=2)], Fit(1, 16, None)),
        ([gpus("A100", 8)], Fit(2, 4, None)),
        ([gpus("L4", 4, nodes=3)], Fit(4, 3, None)),
        ([gpus("T4", 4), gpus("H100", 2)], Fit(1, 2, "H100")),
        ([gpus("A100", 1, nodes=8)], None),
    ],
)
def test_a_model_takes_the_fewest_gpus_of_one_node_that_hold_it(nodes, fit):
    assert fit_model(nodes, 65_300_000_000, heads=64, tensor_parallel=None) == fit


def test_nodes_that_could_be_started_count():
    kinds = {
        "head": {"resources": {"CPU": 8}},
        "few": {"resources": {"GPU": 8}, "max_workers": 2},
        "many": {"resources": {"GPU": 1}},
    }
    nodes = scalable_nodes(
        {"max_workers": 5, "head_node_type": "head", "available_node_types": kinds}
    )
    assert [(node.gpus, node.count) for node in nodes] == [(0, 1), (8, 2), (1, 5)]


def test_vllm_scales_within_the_cluster_and_the_users_arguments_win():
    config = TeacherConfig(model="m", max_replicas=9, engine_args={"enable_prefix_caching": False})
    built = llm_config(config, SMALL, Fit(2, 4, "H100"))
    assert built["deployment_config"]["autoscaling_config"]["max_replicas"] == 4
    assert built["engine_kwargs"]["tensor_parallel_size"] == 2
    assert built["engine_kwargs"]["enable_prefix_caching"] is False


@pytest.mark.parametrize(
    ("model", "name"), [("s3://bucket/job/model", "s3/bucket/job/model"), ("a/b", "a/b")]
)
def test_vllm_is_asked_for_a_stored_model_by_a_name_with_no_colon(cluster, model, name):
    cluster.append(gpus("H100", 1))
    config = choose_teacher(TeacherConfig(model=model))
    loading = llm_config(config, SMALL, Fit(1, 1, None))["model_loading_config"]
    assert loading == {"model_id": name, "model_source": model}
    endpoint = serve._endpoint(config, "")
    assert (endpoint.model, endpoint.tokenizer) == (name, model)


@pytest.mark.vllm
def test_ray_accepts_the_gpu_configuration():
    from ray.serve.llm import LLMConfig

    built = llm_config(TeacherConfig(model=PAPER_MODEL), serve._PAPER_CARD, Fit(2, 4, "H100"))
    engine = LLMConfig(**built).get_engine_config()
    assert [bundle["GPU"] for bundle in engine.placement_bundles] == [1, 1]
    assert all("accelerator_type:H100" in bundle for bundle in engine.placement_bundles)
    assert engine.placement_strategy == "STRICT_PACK"


def test_a_folder_that_holds_no_model_gets_one_line(tmp_path):
    with pytest.raises(FactoryError, match=r"\Acannot load the model [^\n]+\Z"):
        read_model_card(str(tmp_path))


@pytest.mark.parametrize("url", ["https://me:secret@127.0.0.1/v1", "http://127.0.0.1/?key=secret"])
def test_a_url_that_holds_a_key_is_refused_without_repeating_it(url):
    with pytest.raises(ValidationError, match="api_key_env") as refusal:
        TeacherConfig.model_validate(url)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("choice", "field"), [("s3://bucket/model", "model"), ("https://llm.example.org/v1", "url")]
)
def test_a_store_holds_a_model_and_any_other_url_is_a_server(choice, field):
    assert TeacherConfig.model_validate(choice).model_dump(exclude_unset=True) == {field: choice}
    with pytest.raises(ValidationError, match="keys belong in the environment"):
        TeacherConfig.model_validate("s3://key:secret@bucket/model")
