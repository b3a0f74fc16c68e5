"""The embedded engine as a Serve application."""

from typing import Any

import psutil
import ray
from pydantic import ValidationError
from pydantic_core import to_json
from ray import serve
from ray._common.network_utils import build_address, is_localhost
from ray.serve._private import replica
from starlette.exceptions import HTTPException

from factory.cluster import capacity
from factory.teacher.config import Endpoint
from factory.teacher.request import ChatRequest
from factory.teacher.wire import Body, Exchange


class EmbeddedTeacher:
    def __init__(self, model: str, window: int) -> None:
        from factory.teacher.embedded.app import create_app

        self._teacher_app = create_app(_start_engine(model, window), model, window)

    def __serve_build_asgi_app__(self) -> Any:
        return self._teacher_app


class EmbeddedModel:
    """The same engine with no HTTP route, for another deployment to call."""

    def __init__(self, model: str, window: int) -> None:
        from factory.teacher.embedded.app import Chat

        self._chat = Chat(_start_engine(model, window), model, window)

    async def chat(self, body: Body) -> Exchange:
        try:
            reply = await self._chat.complete(ChatRequest.model_validate(body))
        except ValidationError as error:
            return Exchange(400, str(error).encode())
        except HTTPException as error:
            return Exchange(error.status_code, error.detail.encode())
        return Exchange(200, to_json(reply))


def _start_engine(model: str, window: int) -> Any:
    import torch

    from factory.teacher.embedded.app import load_engine

    # The replica reserves no CPU, or the pipeline that calls it could never be scheduled
    # on a small machine. Ray would therefore give it one thread.
    torch.set_num_threads(_cores_of_this_node())
    keep_to_loopback()
    return load_engine(model, window)


def keep_to_loopback() -> None:
    """Once built, a replica opens a gRPC port on all interfaces, even on a loopback node."""
    host = ray.util.get_node_ip_address()
    if is_localhost(host):
        add_port = replica.add_port_to_grpc_server
        replica.add_port_to_grpc_server = lambda server, _: add_port(server, build_address(host, 0))


def _cores_of_this_node() -> int:
    here = ray.get_runtime_context().get_node_id()
    [node] = [node for node in ray.nodes() if node["NodeID"] == here]
    # Ray's count honours a container's quota, but is 0 on a head that takes no tasks.
    cpus = int(node["Resources"].get("CPU", 0)) or ray._private.utils.get_num_cpus()
    return int(min(cpus, psutil.cpu_count(logical=False) or cpus))


def embedded_app(endpoint: Endpoint) -> Any:
    return _bind(serve.ingress()(EmbeddedTeacher), "EmbeddedTeacher", endpoint)


def embedded_deployment(endpoint: Endpoint, name: str) -> Any:
    return _bind(EmbeddedModel, name, endpoint)


def _bind(served: type, name: str, endpoint: Endpoint) -> Any:
    deployment = serve.deployment(
        served,
        name=name,
        max_ongoing_requests=1024,
        max_constructor_retry_count=3,  # its node may be taken away as it starts
        graceful_shutdown_wait_loop_s=0.1,
        graceful_shutdown_timeout_s=2,
        ray_actor_options={
            # A sliver keeps it off a head that takes no work, and has a node started for it.
            "num_cpus": 0 if all(node.cpus for node in capacity.live_nodes()) else 0.01,
            # Threads that spin for long starve each other once a core is taken. A short spin
            # spares them a sleep between the many small calls of attention.
            "runtime_env": {"env_vars": {"OMP_WAIT_POLICY": "PASSIVE", "GOMP_SPINCOUNT": "10000"}},
        },
    )
    return deployment.bind(endpoint.model, endpoint.window)
