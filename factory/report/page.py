"""A page as one file that needs no other, and that runs no script but its own."""

import base64
import gzip
import hashlib
import json
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

_SHARED_SCRIPTS = ("dom.js", "unpack.js", "context.js", "sample.js")  # joined into one module
_OF_THE_ENDPOINT = ("dom.js", "palette.css")


def pack(data: object) -> str:
    """JSON, gzipped, in base64: nothing in it can end the element that holds it."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=4, mtime=0)).decode()


def render(name: str, /, **values: Any) -> bytes:
    script = "\n".join(map(_asset, (*_SHARED_SCRIPTS, f"{name}.js")))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    style = "".join(map(_asset, ("palette.css", "page.css", f"{name}.css")))
    template = _templates().get_template(f"{name}.html")
    html = template.render(script=script, script_digest=digest, style=style, **values)
    return html.encode(errors="replace")  # a folder's name need not be valid Unicode


def _asset(name: str) -> str:
    folder = "api/static" if name in _OF_THE_ENDPOINT else "report/pages"
    return (files("factory") / folder / name).read_text(encoding="utf-8")


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FunctionLoader(_asset),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"whole": "{:,.0f}".format, "fixed": _fixed, "figure": _figure}
    return templates


def _fixed(value: float | None, places: int = 2) -> str:
    return "–" if value is None else f"{value:,.{places}f}"


def _figure(value: float) -> str:
    """Three significant digits, or the whole number if it has more."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
