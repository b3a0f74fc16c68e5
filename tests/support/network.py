"""Several hosts on this machine, in network namespaces that have no route out."""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[2]
HUB = "10.77.0.1"  # this process, as the hosts see it
# Once the first process of a PID namespace ends, so do all the others.
ISOLATE = ["unshare", "--map-root-user", "--net", "--mount-proc", "--pid", "--kill-child"]


def is_isolated():
    return os.getpid() == 1 and set(psutil.net_if_addrs()) <= {"lo", "hub"}


def can_isolate():
    probe = [*ISOLATE, "ip", "link", "add", "hub", "type", "bridge"]
    return subprocess.run(probe, capture_output=True).returncode == 0


def isolate(arguments=sys.orig_argv[1:]):
    """Start Python again with a network of its own, unless it has one."""
    if not is_isolated():
        os.execvp(ISOLATE[0], [*ISOLATE, sys.executable, *arguments])


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


class Network:
    """Every host has a disk of its own at `disk`, which is its home and temporary folder."""

    def __init__(self, disk, logs):
        assert is_isolated(), "run through `make test-cluster`"
        self.disk, self.logs, self.hosts = disk, logs, []
        self.environment = {
            "HOME": str(disk),
            "TMPDIR": str(disk),
            "XDG_CACHE_HOME": f"{disk}/cache",
            "HF_HOME": os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface")),
            "HF_HUB_OFFLINE": "1",
            "PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}",
            "PYTHONPATH": str(ROOT),
            "LANG": "C.UTF-8",
        }

    def __enter__(self):
        for words in ("link set lo up", "link add hub type bridge", "link set hub up"):
            ip(words)
        ip(f"address add {HUB}/24 dev hub")
        return self

    def __exit__(self, *_):
        for host in self.hosts:
            host.destroy()
        ip("link delete hub")

    def add_host(self):
        self.hosts.append(host := Host(self, len(self.hosts) + 2))
        return host


class Host:
    def __init__(self, network, number):
        self.network, self.address, self.link = network, f"10.77.0.{number}", f"host{number}"
        self.started = []
        script = f"mount -t tmpfs disk {network.disk} && echo && exec sleep infinity"
        self._holder = psutil.Popen(
            ["unshare", "--net", "--mount", "sh", "-c", script], stdout=subprocess.PIPE
        )
        with self._holder.stdout as ready:
            ready.readline()
        ip(f"link add {self.link} master hub type veth peer name eth0 netns {self._holder.pid}")
        self.set_link("up")
        self.run(
            "sh",
            "-c",
            f"ip address add {self.address}/24 dev eth0; ip link set eth0 up; ip link set lo up",
        )
        self.disk = Path(f"/proc/{self._holder.pid}/root{network.disk}")  # as this process sees it

    def set_link(self, state):
        ip(f"link set {self.link} {state}")

    def start(self, *command, **streams):
        enter = ["nsenter", f"--target={self._holder.pid}", "--net", "--mount"]
        with open(self.network.logs / f"{self.link}.log", "a") as log:
            process = psutil.Popen(
                [*enter, "env", f"--chdir={self.network.disk}", *map(str, command)],
                env=self.network.environment,
                text=True,
                **{"stdout": log, "stderr": log, **streams},
            )
        self.started.append(process)
        return process

    def run(self, *command, seconds=900):
        """Its output, which a failure shows."""
        process = self.start(*command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        out, err = process.communicate(timeout=seconds)
        assert process.returncode == 0, out + err
        return out

    def processes(self):
        """All that run in its namespace, which only it has started."""
        own, found = os.readlink(f"/proc/{self._holder.pid}/ns/net"), []
        for process in psutil.process_iter():
            with suppress(OSError):
                if os.readlink(f"/proc/{process.pid}/ns/net") == own:
                    found.append(process)
        return found

    def titled(self, title):
        found = []
        for process in self.processes():
            with suppress(psutil.Error, IndexError):
                found += [process] * Path(process.cmdline()[0]).name.startswith(title)
        return found

    def destroy(self):
        if self._holder.poll() is None:
            ip(f"link delete {self.link}")
            doomed = self.processes()
            for process in doomed:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            psutil.wait_procs(doomed, timeout=10)


if __name__ == "__main__":
    isolate(sys.argv[1:])
