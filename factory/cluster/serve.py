"""Choose a teacher that suits the cluster, and run it on Ray Serve for the length of a job."""

import math
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import ray
from ray import serve
from ray._common.constants import HEAD_NODE_RESOURCE_NAME
from ray._common.network_utils import build_address, is_localhost
from ray.serve.context import _get_global_client
from ray.serve.exceptions import RayServeException

from factory.cluster import capacity, teacher_apps
from factory.cluster.local import ray_session, silence_console
from factory.cluster.serve_embedded import embedded_app, embedded_deployment
from factory.cluster.serve_vllm import remove_prefix_tree, served_name, vllm_app, vllm_deployment
from factory.errors import FactoryError
from factory.teacher.client import discover
from factory.teacher.config import PAPER_MODEL, Endpoint, TeacherConfig
from factory.teacher.model_card import ModelCard, read_model_card
from factory.tokens import EMBEDDED_MODEL

EMBEDDED_CONCURRENCY = 32
EMBEDDED_WINDOW = 16_384
VLLM_CONCURRENCY = 128  # for each replica
VLLM_WINDOW = 131_072
REASONING_TOKENS = 8192
# Known here so that choosing the default asks the hub nothing about a model it may not use.
_PAPER_CARD = ModelCard("gpt_oss", 131_072, 128, heads=64, weight_bytes=65_300_000_000, thinks=True)

_gpus_held: list[int] = []  # by the teachers that this job is serving now


def choose_teacher(config: TeacherConfig) -> TeacherConfig:
    """Settle the form, the model and its limits. No model is started."""
    if config.url:
        return config.model_copy(update={"form": "url"})
    model = config.model
    if model and Path(model).expanduser().is_dir():
        model = str(Path(model).expanduser().resolve())  # a replica has another working folder
    with ray_session():
        if (config.form or _default_form(config)) == "vllm":
            return _for_vllm(config, model or PAPER_MODEL)
        return _for_embedded(config, model or EMBEDDED_MODEL)


@contextmanager
def serve_teacher(config: TeacherConfig) -> Iterator[Endpoint]:
    """A running teacher. Blocks may be nested, as for a teacher and a judge."""
    config = choose_teacher(config)
    if config.form == "url":
        yield discover(config)
        return
    with ray_session(), ExitStack() as stack:
        name = teacher_apps.new_name()
        endpoint = _endpoint(config, f"http://{_start_serve()}/{name}/v1")
        teacher_apps.remove_abandoned()
        if config.form == "vllm":
            app = vllm_app(config, _card(str(config.model)), _hold_gpus(config, stack))
            stack.callback(remove_prefix_tree, name)
        else:
            app = embedded_app(endpoint)
        stack.callback(serve.delete, name)
        deploy(app, name, f"/{name}", endpoint.model)
        yield endpoint


def check_fit(*configs: TeacherConfig | None) -> None:
    """Raise now if these models could never be served side by side. None is started."""
    with ExitStack() as stack:
        for config in map(choose_teacher, filter(None, configs)):
            if config.form == "vllm":
                _hold_gpus(config, stack)


def bind_models(configs: dict[str, TeacherConfig]) -> dict[str, tuple[Endpoint, Any]]:
    """Each model's endpoint, and unless it is a URL, a deployment of it that has no HTTP route."""
    bound: dict[str, tuple[Endpoint, Any]] = {}
    with ExitStack() as stack:
        for name, asked in configs.items():
            if twin := next((other for other in bound if configs[other] == asked), None):
                bound[name] = bound[twin]
                continue
            config = choose_teacher(asked)
            if config.form == "url":
                bound[name] = discover(config, beside=next(iter(configs.values()))), None
                continue
            endpoint = _endpoint(config, f"the deployment {name!r}")
            if config.form == "vllm":
                card, fit = _card(str(config.model)), _hold_gpus(config, stack)
                bound[name] = endpoint, vllm_deployment(config, card, fit, name)
            else:
                bound[name] = endpoint, embedded_deployment(endpoint, name)
    return bound


def _endpoint(config: TeacherConfig, url: str) -> Endpoint:
    if not (config.model and config.form and config.window and config.concurrency):
        raise AssertionError("choose_teacher fills these in")
    return Endpoint(
        url=url,
        model=served_name(config.model) if config.form == "vllm" else config.model,
        window=config.window,
        concurrency=config.concurrency,
        form=config.form,
        reasoning_tokens=config.reasoning_tokens or 0,
        tokenizer=config.tokenizer,
    )


def _hold_gpus(config: TeacherConfig, stack: ExitStack) -> capacity.Fit:
    fit = _fit(config, str(config.model))
    _gpus_held.append(fit.tensor_parallel * config.min_replicas)
    stack.callback(_gpus_held.pop)
    return fit


def _default_form(config: TeacherConfig) -> str:
    if config.gpus or config.tensor_parallel or config.engine_args or config.device == "cpu":
        return "vllm"
    nodes = _gpu_nodes(config)
    if not nodes or not find_spec("vllm"):
        return "embedded"
    if config.model or capacity.fit_model(nodes, _PAPER_CARD.weight_bytes, _PAPER_CARD.heads, None):
        return "vllm"
    return "embedded"


def _gpu_nodes(config: TeacherConfig) -> list[capacity.NodeKind]:
    return [capacity.NodeKind({"GPU": config.gpus}, 1)] if config.gpus else capacity.gpu_nodes()


def _card(model: str) -> ModelCard:
    return _PAPER_CARD if model == PAPER_MODEL else read_model_card(model)


def _for_embedded(config: TeacherConfig, model: str) -> TeacherConfig:
    card = _card(model)
    memory = max(node.memory_bytes or math.inf for node in capacity.cpu_nodes())
    if card.weight_bytes > memory:
        raise FactoryError(
            f"{model} has {card.weight_bytes / 1e9:.0f} GB of weights, and no node has that much "
            "memory: use GPUs with the `gpu` extra, a smaller model, or a server's URL"
        )
    # Within a sliding window every token sees all before it, as the engine assumes.
    longest = card.sliding_window or card.window
    return _settle(config, model, "embedded", longest, EMBEDDED_WINDOW, EMBEDDED_CONCURRENCY)


def _for_vllm(config: TeacherConfig, model: str) -> TeacherConfig:
    fit = _fit(config, model)
    if not find_spec("vllm"):
        raise FactoryError("vLLM is not installed: pip install 'reasoning-factory[gpu]'")
    concurrency = VLLM_CONCURRENCY * min(config.max_replicas or fit.replicas, fit.replicas)
    return _settle(config, model, "vllm", _card(model).window, VLLM_WINDOW, concurrency)


def _fit(config: TeacherConfig, model: str) -> capacity.Fit:
    card = _card(model)
    if card.heads % (config.tensor_parallel or 1):
        raise FactoryError(f"`tensor_parallel` must divide the {card.heads} heads of {model}")
    if config.device == "cpu":
        return capacity.Fit(config.tensor_parallel or 1, config.min_replicas, None)
    nodes = _gpu_nodes(config)
    fit = capacity.fit_model(nodes, card.weight_bytes, card.heads, config.tensor_parallel)
    gpus = capacity.count_gpus(nodes) - sum(_gpus_held)
    replicas = config.min_replicas
    if fit and min(fit.replicas, gpus // fit.tensor_parallel) >= replicas:
        return fit
    if each := fit.tensor_parallel if fit else config.tensor_parallel:
        need = f"they take {replicas} × {each} = {replicas * each} that suit the model"
    else:
        room = capacity.describe_room(nodes, card.heads)
        need = f"the weights take {card.weight_bytes / 1e9:.1f} GB, and {room}"
    raise FactoryError(
        f"{replicas} replica(s) of {model} can never fit on the {gpus} GPU(s) that this cluster "
        f"can give: {need}. Choose a smaller model, add GPUs, or set `tensor_parallel`"
    )


def _settle(
    config: TeacherConfig, model: str, form: str, longest: int, usual: int, concurrency: int
) -> TeacherConfig:
    window = config.window or min(longest, usual)
    if window > longest:
        raise FactoryError(f"`window` is {window} tokens, but {model} can take {longest}")
    reasoning = config.reasoning_tokens
    if reasoning is None:
        reasoning = min(REASONING_TOKENS, window // 4) if _card(model).thinks else 0
    return config.model_copy(
        update={
            "form": form,
            "model": model,
            "tokenizer": config.tokenizer or model,
            "window": window,
            "concurrency": config.concurrency or concurrency,
            "reasoning_tokens": reasoning,
        }
    )


def _start_serve() -> str:
    """Start Serve unless it runs already, and return an address that every worker can reach."""
    silence_console("ray.serve")
    nodes = [node for node in ray.nodes() if node["Alive"]]
    [head] = [node for node in nodes if HEAD_NODE_RESOURCE_NAME in node["Resources"]]
    host = head["NodeManagerAddress"]
    if is_localhost(host):
        serve.start(http_options={"host": host, "port": free_port(host)})
    else:
        # Workers on other nodes call the head's proxy. Serve's port asks for no token.
        serve.start(http_options={"host": "::" if ":" in host else "0.0.0.0"})
    listening = _get_global_client().http_config
    if is_localhost(listening.host):
        if len(nodes) > 1 and not is_localhost(host):
            raise FactoryError(
                "Serve already runs on this cluster and listens on loopback only, where other "
                "nodes cannot reach a teacher: start it again with the host 0.0.0.0"
            )
        host = listening.host
    return str(build_address(host, listening.port))


def free_port(host: str, port: int = 0) -> int:
    """`port`, or any if it is 0. Serve's proxy would share a port with another of its kind."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise FactoryError(f"cannot listen on {build_address(host, port)}: {cause}") from None


def deploy(app: Any, name: str, route: str, what: str) -> None:
    try:
        serve.run(app, name=name, route_prefix=route, logging_config={"enable_access_log": False})
    except (RuntimeError, RayServeException) as error:
        status = serve.status().applications.get(name)
        parts = status.deployments.values() if status else []
        report = next((part.message for part in parts if part.status == "DEPLOY_FAILED"), error)
        cause = str(report).strip().splitlines()[-1]  # the rest is the replica's traceback
        raise FactoryError(f"cannot start {what}: {cause}") from error
