"""The router of vLLM's replicas, here in front of one that only echoes."""

from types import SimpleNamespace

import pytest
import ray
from ray import serve

from factory.cluster import serve_vllm
from factory.cluster.serve import _start_serve, deploy
from tests.support.ray import ray_cluster  # noqa: F401

pytestmark = [pytest.mark.ray, pytest.mark.usefixtures("ray_cluster")]


def test_its_one_prefix_tree_is_held_on_the_head():
    class Echo:
        def __call__(self, request):
            return request.prompt

    _start_serve()
    with serve_vllm._quietly():
        echo = serve.deployment(
            Echo, request_router_config=serve_vllm._ROUTER, ray_actor_options={"num_cpus": 0}
        )
    deploy(echo.bind(), "routed", "/routed", "the echo")
    reply = serve.get_app_handle("routed").remote(SimpleNamespace(prompt="Hello"))
    assert reply.result(timeout_s=60) == "Hello"

    actors = ray.util.list_named_actors(all_namespaces=True)
    [tree] = [actor for actor in actors if "routed" in actor["namespace"]]
    assert len(ray.get(ray.get_actor(**tree).get_smallest_tenants.remote())) == 1
    assert ray.available_resources()["node:__internal_head__"] < 1
    serve.delete("routed")
    serve_vllm.remove_prefix_tree("routed")
