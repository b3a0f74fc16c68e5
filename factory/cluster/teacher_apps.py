"""The Serve applications of teachers, each named for the job that it belongs to."""

import re
import secrets

import ray
from ray import serve

from factory.cluster.serve_vllm import remove_prefix_tree

_NAME = re.compile(r"teacher-(?P<job>[0-9a-f]+)-[0-9a-f]{12}")


def new_name() -> str:
    """Jobs that share a cluster never share an application."""
    return f"teacher-{ray.get_runtime_context().get_job_id()}-{secrets.token_hex(6)}"


def remove_abandoned() -> None:
    """Those of jobs that were killed would hold their GPUs for ever."""
    ended = {job["JobID"] for job in ray._private.state.jobs() if job["IsDead"]}
    for name in serve.status().applications:
        if (found := _NAME.fullmatch(name)) and found["job"] in ended:
            serve.delete(name)
            remove_prefix_tree(name)
