"""vLLM as a Serve application, through ray.serve.llm."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import ray

from factory.cluster.capacity import Fit
from factory.teacher.config import TeacherConfig
from factory.teacher.model_card import ModelCard

# Another replica is asked for above this many requests each: half of what the client may send.
TARGET_REQUESTS = 64

_ROUTER = {
    "request_router_class": "factory.cluster.serve_router.PrefixRouter",
    "request_router_kwargs": {
        # By default a 10% match decides, however busy the replica: a shared instruction would
        # draw every request to one of them. A shared context is nearly all of its prompts.
        "match_rate_threshold": 0.8,
        "imbalanced_threshold": TARGET_REQUESTS,
        # By default the router remembers every prompt. This is about 4M tokens a replica.
        "do_eviction": True,
        "eviction_threshold_chars": 16_000_000,
        "eviction_target_chars": 14_000_000,
    },
}


def served_name(model: str) -> str:
    """Ray takes what follows a colon for an adapter's name, and so finds no model at a URL."""
    return model.replace("://", "/").replace(":", "-")


def llm_config(config: TeacherConfig, card: ModelCard, fit: Fit) -> dict[str, Any]:
    """The fields of a `ray.serve.llm.LLMConfig`."""
    engine: dict[str, Any] = {
        "max_model_len": config.window,
        "tensor_parallel_size": fit.tensor_parallel,
        "enable_prefix_caching": True,
        "enable_prompt_tokens_details": True,
    }
    if card.family == "gpt_oss":
        engine["reasoning_parser"] = "openai_gptoss"
    deployment: dict[str, Any] = {
        "autoscaling_config": {
            "min_replicas": config.min_replicas,
            "max_replicas": min(config.max_replicas or fit.replicas, fit.replicas),
            "target_ongoing_requests": TARGET_REQUESTS,
        },
        "request_router_config": _ROUTER,
        "max_constructor_retry_count": 3,
    }
    if config.device == "cpu":
        engine |= {"dtype": "bfloat16", "enforce_eager": True}
        deployment["ray_actor_options"] = {"num_cpus": 0}
        variables = {"VLLM_CPU_KVCACHE_SPACE": "2", "VLLM_CPU_OMP_THREADS_BIND": "nobind"}
        hardware: dict[str, Any] = {
            "accelerator_config": {"kind": "cpu"},
            "runtime_env": {"env_vars": variables},
        }
    else:
        bundle = {"GPU": 1} | ({f"accelerator_type:{fit.gpu_type}": 0.001} if fit.gpu_type else {})
        strategy = "PACK" if config.tensor_parallel else "STRICT_PACK"
        hardware = {"placement_group_config": {"bundle_per_worker": bundle, "strategy": strategy}}
    return {
        "model_loading_config": {
            "model_id": served_name(str(config.model)),
            "model_source": config.model,
        },
        "engine_kwargs": engine | config.engine_args,
        "deployment_config": deployment,
        **hardware,
    }


@contextmanager
def _quietly() -> Iterator[None]:
    """Importing ray.serve.llm points the root logger at the terminal, and vLLM logs to stdout."""
    root = logging.getLogger()
    level = root.level
    with patch.object(root, "handlers", []), patch.dict(os.environ, VLLM_LOGGING_LEVEL="CRITICAL"):
        yield
    root.setLevel(level)


def vllm_deployment(config: TeacherConfig, card: ModelCard, fit: Fit, name: str) -> Any:
    """The model with no HTTP route, for another deployment to call."""
    with _quietly():
        from ray.serve.llm import LLMConfig, build_llm_deployment

    return build_llm_deployment(LLMConfig(**llm_config(config, card, fit)), name_prefix=f"{name}:")


def vllm_app(config: TeacherConfig, card: ModelCard, fit: Fit) -> Any:
    with _quietly():
        from ray.serve.llm import build_openai_app

    return build_openai_app(
        {
            "llm_configs": [llm_config(config, card, fit)],
            "ingress_deployment_config": {"ray_actor_options": {"num_cpus": 0}},
        }
    )


def remove_prefix_tree(app: str) -> None:
    """The router's actor is detached, so it would outlive the application on a shared cluster."""
    for actor in ray.util.list_named_actors(all_namespaces=True):
        if app in actor["namespace"].split("::"):
            ray.kill(ray.get_actor(**actor))
