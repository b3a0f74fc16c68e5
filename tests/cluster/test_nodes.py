"""`ray job submit` on real nodes that share no folder. Run with `make test-cluster`."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from ray.autoscaler._private.fake_multi_node import node_provider as fake

from tests.support.chat_models import write_model
from tests.support.generated_wiki import write_dump
from tests.support.network import HUB
from tests.support.nodes import BUCKET, Cluster, Store, new_network
from tests.support.scripted_server import ScriptedServer
from tests.support.scripted_teacher import ScriptedTeacher
from tests.support.waiting import wait_for
from tests.support.wiki_corpus import SHORT_CONTEXT

pytestmark = pytest.mark.nodes

OUT = f"s3://{BUCKET}/job"
APPLICATIONS = "list(serve.status().applications)"


@pytest.fixture
def network(tmp_path):
    with new_network(tmp_path) as made:
        yield made


@pytest.fixture
def store(network):
    return Store(network)


@pytest.fixture
def teacher(network):
    with ScriptedServer(ScriptedTeacher(), host=HUB) as server:
        yield server


@pytest.fixture
def job(store, teacher, tmp_path):
    model = tmp_path / "model"
    write_model(model, max_position_embeddings=16_384, num_hidden_layers=1)
    context = SHORT_CONTEXT | {"median_tokens": 600}
    return {
        "out": OUT,
        "model": store.put("student", model),
        "tables": {
            "paths": [store.put("dump", write_dump(tmp_path / "wiki.xml", 6, paragraphs=1))],
            "curate": {"teacher": teacher.url, "samples": 8, "context": context, "split": "train"},
        },
        "eval": {"benchmarks": [f"own={rows(store)}"], "max_new_tokens": 4},
    }


def rows(store):
    row = {"id": "1", "context": "The river runs.", "question": "What runs?", "answer": "river"}
    store.bucket.write("rows.jsonl", json.dumps(row).encode())
    return f"s3://{BUCKET}/rows.jsonl"


def stored(store, name):
    return json.loads(store.bucket.read(f"job/{name}"))


def test_a_pilot_and_then_everything_on_two_workers_and_an_object_store(
    network, store, teacher, job
):
    cluster = Cluster(network)
    for _ in range(2):
        cluster.add_worker(cpus=1)
    job |= {"pilot_samples": 3, "prices": {"prompt": 1}}
    assert re.search(r"Pilot: 3 samples.*Cost: ", cluster.submit("pilot", job), re.DOTALL)
    wait_for(lambda: "ray_factory_samples_accepted{" in cluster.metrics(), 30, "the metrics")

    job["train"] = {"steps": 2, "batch_size": 2, "workers": 2, "sequence_parallel": 2}
    cluster.submit("everything", job)
    assert stored(store, "runs/tables/summary.json")["accepted"] == 8
    assert stored(store, "model/summary.json")["workers"] == 2
    for model in ("base", "trained"):
        result = stored(store, f"evals/{model}/results.json")["benchmarks"]["own"]
        assert (result["rows"], result["failed"]) == (1, 0)
    assert cluster.ask(APPLICATIONS) == []
    elsewhere = cluster.workers[0]
    assert elsewhere.run("factory", "status", f"{OUT}/runs/tables").startswith("complete")
    assert "8 of 8 samples pass" in elsewhere.run("factory", "verify", f"{OUT}/runs/tables")


def autoscaling(head):
    provider = {
        "type": "external",
        "module": f"{fake.__name__}.FakeMultiNodeProvider",
        "gcs_address": f"{head}:6379",
        "use_node_id_as_ip": True,
        "disable_node_updaters": True,
        "disable_launch_config_check": True,
    }
    worker = {"CPU": 2, "object_store_memory": 200 << 20}
    return {
        "cluster_name": "local",
        "provider": provider,
        "max_workers": 1,
        "idle_timeout_minutes": 0.2,
        "head_node_type": fake.FAKE_HEAD_NODE_TYPE,
        "available_node_types": {
            fake.FAKE_HEAD_NODE_TYPE: {
                "resources": {"CPU": 0},
                "node_config": {},
                "max_workers": 0,
            },
            "cpu": {"resources": worker, "node_config": {}, "min_workers": 0, "max_workers": 1},
        },
        "auth": {},
        "file_mounts": {},
        "cluster_synced_files": [],
        "initialization_commands": [],
        "worker_setup_commands": [],
        "worker_start_ray_commands": [],
    }


def test_the_autoscaler_brings_workers_and_replicas_from_zero_and_back(network, store, job):
    network.environment |= {
        "RAY_FAKE_CLUSTER": "1",
        "RAY_CLOUD_INSTANCE_ID": fake.FAKE_HEAD_NODE_ID,
        "RAY_OVERRIDE_NODE_ID_FOR_TESTING": fake.FAKE_HEAD_NODE_ID,
        "AUTOSCALER_UPDATE_INTERVAL_S": "1",
    }
    cluster = Cluster(network, autoscaling=autoscaling)
    assert len(cluster.head.titled("raylet")) == 1
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(cluster.submit, "everything", job)
        replicas = wait_for(lambda: running.done() or cluster.head.titled("ray::ServeReplica"), 600)
        running.result()
    assert replicas is not True
    assert cluster.ask("len(ray.nodes())") > 1
    assert stored(store, "evals/base/results.json")["benchmarks"]["own"]["failed"] == 0
    wait_for(lambda: len(cluster.head.titled("raylet")) == 1, 180, "the workers to go")
    assert cluster.ask(APPLICATIONS) == []
