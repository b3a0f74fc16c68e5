"""The files that describe clusters and jobs, none of which can run here."""

import json
from pathlib import Path

import jsonschema
import pytest
import ray
import yaml
from ray.serve.schema import ServeDeploySchema

from factory.api.settings import ServeSettings
from factory.cluster import capacity
from factory.cluster.pipeline_settings import PipelineSettings
from factory.errors import FactoryError

ROOT = Path(__file__).resolve().parents[2]


def read(name):
    return yaml.safe_load((ROOT / name).read_text())


def test_the_aws_cluster_is_valid_closed_and_scales_from_zero():
    cluster = read("cluster.yaml")
    schema = Path(ray.__file__).with_name("autoscaler") / "ray-schema.json"
    jsonschema.validate(cluster, json.loads(schema.read_text()))
    assert "security_group" not in cluster["provider"]
    assert "--env RAY_AUTH_MODE=token" in cluster["docker"]["run_options"]
    assert not any(kind.get("min_workers") for kind in cluster["available_node_types"].values())
    assert capacity.count_gpus(capacity.scalable_nodes(cluster)) == 16
    # Ray's own role for the head may not give one to a worker.
    machines = [kind["node_config"] for kind in cluster["available_node_types"].values()]
    assert all("IamInstanceProfile" in machine for machine in machines)


@pytest.mark.parametrize(
    ("name", "section"), [("rayjob", "rayClusterSpec"), ("rayservice", "rayClusterConfig")]
)
def test_kuberay_tells_jobs_what_its_groups_hold(name, section, monkeypatch):
    cluster = read(f"kuberay/{name}.yaml")["spec"][section]
    assert (cluster["rayVersion"], cluster["authOptions"]) == (ray.__version__, {"mode": "token"})
    [variable] = cluster["headGroupSpec"]["template"]["spec"]["containers"][0]["env"]
    monkeypatch.setenv(variable["name"], variable["value"])
    monkeypatch.setattr(capacity, "live_nodes", lambda: [capacity.NodeKind({}, 1)])
    groups = [
        (group["maxReplicas"], group["template"]["spec"]["containers"][0]["resources"]["limits"])
        for group in cluster["workerGroupSpecs"]
    ]
    gpus = sum(count * int(limits.get("nvidia.com/gpu", 0)) for count, limits in groups)
    assert capacity.count_gpus(capacity.gpu_nodes()) == gpus
    assert capacity.count_cpus(capacity.cpu_nodes()) == groups[0][0] * int(groups[0][1]["cpu"])
    for group in (cluster["headGroupSpec"], *cluster["workerGroupSpecs"]):
        limits = group["template"]["spec"]["containers"][0]["resources"]["limits"]
        assert ("nvidia.com/gpu" in limits) != (group["rayStartParams"].get("num-gpus") == "0")


def test_the_service_is_a_valid_serve_config():
    service = read("kuberay/rayservice.yaml")["spec"]
    config = yaml.safe_load(service["serveConfigV2"])
    [head] = service["rayClusterConfig"]["headGroupSpec"]["template"]["spec"]["containers"]
    assert {"name": "serve", "containerPort": config["http_options"]["port"]} in head["ports"]
    [application] = ServeDeploySchema.model_validate(config).applications
    assert ServeSettings.load(**application.args).teacher.model == "openai/gpt-oss-120b"


def test_a_cluster_with_no_cpus_and_none_to_come_is_refused(monkeypatch):
    monkeypatch.setattr(capacity, "live_nodes", lambda: [capacity.NodeKind({"memory": 1e9}, 1)])
    monkeypatch.setattr(capacity, "_autoscaler_file", lambda: None)
    with pytest.raises(FactoryError, match="needs 1 CPU, and the nodes offer 0"):
        capacity.cpu_nodes()


@pytest.mark.parametrize(
    ("job", "recipes"),
    [("pi2", ["tables"]), ("longfinanceqa", ["filings"]), ("everything", ["tables", "filings"])],
)
def test_each_job_has_valid_settings(job, recipes):
    assert list(PipelineSettings.load(ROOT / f"jobs/{job}.yaml").sources) == recipes


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "nothing to curate"),
        ({"tables": {}}, "give `paths`"),
        ({"tables": {"corpus": "c"}, "train": {}}, "need a `model`"),
        ({"tables": {"corpus": "c", "curate": {"sample": 5}}}, "tables.curate.sample"),
    ],
)
def test_a_bad_job_is_refused_before_any_work(values, message):
    with pytest.raises(FactoryError, match=message):
        PipelineSettings.load(out="out", **values)
