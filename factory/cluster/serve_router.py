"""Ray's router for vLLM replicas, with its memory of prompts kept on the head."""

from typing import Any

from ray._common.constants import HEAD_NODE_RESOURCE_NAME
from ray.llm._internal.serve.routing_policies.prefix_aware.prefix_aware_router import (
    PrefixCacheAffinityRouter,
)
from ray.llm._internal.serve.routing_policies.prefix_aware.prefix_tree import PrefixTreeActor
from ray.serve._private.constants import SERVE_NAMESPACE


class PrefixRouter(PrefixCacheAffinityRouter):
    """Ray puts that actor on any node with a CPU, and routes nothing once the node is gone."""

    def initialize_state(self, **settings: Any) -> None:
        deployment = self._deployment_id
        PrefixTreeActor.options(  # under the name that Ray looks for before it starts one
            name="LlmPrefixTreeActor",
            namespace=f"{SERVE_NAMESPACE}::{deployment.app_name}::{deployment.name}",
            get_if_exists=True,
            lifetime="detached",
            num_cpus=0,
            resources={HEAD_NODE_RESOURCE_NAME: 0.001},
        ).remote()
        super().initialize_state(**settings)
