"""Made-up reports, and PAI served over them: in this process, or by the real command."""

import html
import json
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import uvicorn

from factory.api.app import create_app
from factory.api.desk import Desk
from factory.api.settings import ServeSettings
from factory.api.shapes import STUDENT, TEACHER
from factory.records import Fact
from factory.teacher.client import discover
from factory.teacher.connection import Connection, Patience
from tests.support.corpus import make_document, write_corpus
from tests.support.filings import table, untagged
from tests.support.waiting import wait_for

MARKUP = "<img src=x onerror=\"document.title='taken'\"><b>bold</b>"
NAMES = "Alder Birch Cedar Dogwood Elm Fir Ginkgo Hazel Juniper Larch".split()
MISPRINTED = "Larch"  # its revenue of 2031 is tagged one million higher than it is printed
LINES = {"Revenue": 9000, "Operating income": 3000, "Net income": 1000}
LOOKUP = "What was the revenue of Alder Mills in 2031?"


def millions(name, line, year):
    return LINES[line] + 101 * NAMES.index(name) + 17 * (year - 2029)


def write_reports(location, names=NAMES):
    return write_corpus(location, {"a": [record for name in names for record in _report(name)]})


def _report(name):
    years, company = (2031, 2030, 2029), f"{name} Mills Inc."
    rows = [
        "|".join([line, *(f"${millions(name, line, year):,}" for year in years)]) for line in LINES
    ]
    filing = untagged(
        "<p><b>Consolidated Statements of Income</b></p><p>(in millions)</p>"
        + table("Year ended December 31|2031|2030|2029", *rows)
        + f"<p>See the notes. {html.escape(MARKUP)}</p>"
    )
    report = make_document(
        f"{company} 10-K 2031",
        filing.text,
        kind="filing",
        company=company,
        ticker=f"{name[:3].upper()}M",
        form="10-K",
        fiscal_year=2031,
        page_starts=filing.page_starts,
    )
    value = Decimal(millions(name, "Revenue", 2031) + (name == MISPRINTED)) * 10**6
    period = date(2031, 1, 1), date(2031, 12, 31)
    fact = Fact("us-gaap:Revenues", "Revenue", value, "USD", 2031, *period, document_id=report.id)
    return report, fact


@contextmanager
def app_server(corpus, teacher, student=None, digest=None, **options):
    """The URL of the routes under uvicorn, without Ray. Models are given by URL."""
    settings = ServeSettings(corpus=str(corpus), teacher=teacher, student=student, **options)
    patience = Patience(settings.answer_seconds, settings.outage_seconds)
    configs = {TEACHER: settings.teacher, STUDENT: settings.student}
    with ThreadPoolExecutor() as apart:  # Playwright keeps an event loop running on this thread
        found = {name: apart.submit(discover, c).result() for name, c in configs.items() if c}
    connections = {name: Connection(endpoint, patience) for name, endpoint in found.items()}
    app = create_app(Desk(settings, connections), digest)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        wait_for(lambda: server.started)
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@dataclass
class Command:
    process: subprocess.Popen
    url: str


@contextmanager
def factory_serve(*arguments, stderr=None, **variables):
    """The real command on a private cluster, once it is ready."""
    environment = {name: value for name, value in os.environ.items() if name != "RAY_ADDRESS"}
    with subprocess.Popen(
        [sys.executable, "-m", "factory", "serve", *map(str, arguments), "--port", "0", "--json"],
        env=environment | variables,
        stdout=subprocess.PIPE,
        stderr=stderr,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            ready = process.stdout.readline()
            assert ready, "the server did not start"
            yield Command(process, json.loads(ready)["url"])
        finally:
            process.terminate()
            process.wait(timeout=120)
