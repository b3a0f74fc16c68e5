"""SeaweedFS and Ray nodes on the hosts of a `Network`."""

import json
import os
import secrets
import shutil
import socket
import tempfile
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import requests
from pyarrow import fs

from factory.store.folder import Folder
from tests.support.network import ROOT, Network
from tests.support.waiting import wait_for

BUCKET = "factory"
METRICS_PORT = 8080
WEED = shutil.which("weed") or shutil.which("weed", path=ROOT / ".venv-tools/bin")


@contextmanager
def new_network(logs):
    # A short path: Ray's sockets go under it.
    with tempfile.TemporaryDirectory(prefix="") as disk, Network(Path(disk), logs) as network:
        network.environment |= {
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(16),
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "disabled://",
            "RAY_TMPDIR": disk,
            "GLOO_SOCKET_IFNAME": "eth0",
            "OMP_NUM_THREADS": "1",
        }
        yield network


def listens(address, port):
    with socket.socket() as probe:
        return probe.connect_ex((address, port)) == 0


class Store:
    """Start it before the nodes, which get its address and keys from the environment."""

    def __init__(self, network):
        self.host = network.add_host()
        url, key, secret = f"http://{self.host.address}:8333", "factory", secrets.token_hex(16)
        network.environment |= {
            "AWS_ENDPOINT_URL": url,
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        options = ["-s3", "-master.telemetry=false", "-master.volumeSizeLimitMB=256"]
        self.host.start(WEED, "server", f"-ip={self.host.address}", "-dir=.", *options)
        wait_for(lambda: listens(self.host.address, 8333), what="SeaweedFS")
        with patch.dict(os.environ, AWS_EC2_METADATA_DISABLED="true"):
            s3 = fs.S3FileSystem(
                access_key=key,
                secret_key=secret,
                region="us-east-1",
                endpoint_override=url,
                allow_bucket_creation=True,
            )
        s3.create_dir(BUCKET)
        self.bucket = Folder(s3, BUCKET)

    def put(self, name, source):
        for file in sorted(source.iterdir()) if source.is_dir() else [source]:
            (self.bucket / name).write(file.name, file.read_bytes())
        return f"s3://{BUCKET}/{name}"


class Cluster:
    """A head that takes no tasks, as in cluster.yaml."""

    def __init__(self, network, *head_options, autoscaling=None):
        self.network, self.workers = network, []
        self.head = network.add_host()
        network.environment["RAY_ADDRESS"] = f"{self.head.address}:6379"
        if autoscaling:
            (self.head.disk / "scaling.yaml").write_text(json.dumps(autoscaling(self.head.address)))
            head_options += ("--autoscaling-config=scaling.yaml",)
        self._start(self.head, 0, "--head", *head_options)
        wait_for(lambda: listens(self.head.address, METRICS_PORT), what="the head")

    def add_worker(self, cpus):
        self.workers.append(host := self.network.add_host())
        self._start(host, cpus, f"--address={self.head.address}:6379")
        wait_for(lambda: listens(host.address, METRICS_PORT), what="a worker")
        return host

    def _start(self, host, cpus, *options):
        # Ray asks no cloud for its metadata when this file exists.
        (host.disk / "ray_bootstrap_config.yaml").write_text("{}")
        sizes = [f"--num-cpus={cpus}", f"--object-store-memory={200 << 20}"]
        addresses = [f"--node-ip-address={host.address}", f"--metrics-export-port={METRICS_PORT}"]
        host.start("ray", "start", "--block", *sizes, *addresses, *options)

    def submit(self, script, config, *options):
        """`ray job submit`, from a checkout on the head."""
        checkout = self.head.disk / "checkout"
        for name in ("factory", "jobs"):
            shutil.copytree(ROOT / name, checkout / name, dirs_exist_ok=True)
        (checkout / "job.yaml").write_text(json.dumps(config))
        submit = "env -u RAY_ADDRESS --chdir=checkout ray job submit --working-dir . --".split()
        address = ["env", "RAY_API_SERVER_ADDRESS=http://127.0.0.1:8265"]
        job = ["python", f"jobs/{script}.py", "--config", "job.yaml", *options]
        return self.head.run(*address, *submit, *job)

    def ask(self, expression):
        """The value of an expression in `ray` and `serve`, from a driver on the head."""
        code = "import json, ray; from ray import serve; ray.init(log_to_driver=False)"
        printed = self.head.run("python", "-c", f"{code}; print(json.dumps({expression}))")
        return json.loads(printed.splitlines()[-1])

    def metrics(self):
        with requests.Session() as session:
            session.trust_env = False
            return session.get(f"http://{self.head.address}:{METRICS_PORT}", timeout=30).text
