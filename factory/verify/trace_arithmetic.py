"""Redo the sums and comparisons that a sentence states."""

import ast
import operator
import re
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from factory.errors import Rejected
from factory.verify.figures import Figure, compares, find_figures

_SIGNS = {
    "+": r"\+|\bplus\b",
    "-": r"-|\bminus\b",
    "*": r"×|\btimes\b|\bmultiplied by\b|\bx\b",
    "/": r"/|÷|\bdivided by\b",
    "<": r"<(?!=)|\bis (?:(?:less|lower|smaller|earlier|fewer) than|below|before|under)\b",
    ">": r">(?!=)|\bis (?:(?:more|higher|greater|larger|later) than|above|after|over)\b",
    "≥": r"≥|>=|\bis not (?:(?:less|lower|smaller|earlier) than|below|before|under)\b",
    "≤": r"≤|<=|\bis not (?:(?:more|higher|greater|larger|later) than|above|after|over)\b",
    "=": r"=|≈|\b(?:equals|gives|makes|is)(?: about| approximately| roughly)?\b",
    "(": r"\(",
    ")": r"\)",
    "w": r"[^\W\d]\w*|[,;:]",
}
_TOKEN = re.compile("|".join(f"({pattern})" for pattern in _SIGNS.values()))
# Patterns over a sentence's skeleton: n is a number, d a date, and w a word such as a unit.
_TERM = r"\({0,4}-?[nd]w?\){0,4}"
_SPOKEN = [
    (r"(?<=\d) \([^\W\d][^()\d]{0,60}\)", ""),  # "8,140 (Brannock) + ..."
    (r"(?<=[+×] )[^\W\d][^()\d]{0,60} (?=\([\d,.]+\))", ""),  # "... + Kessing (5,472)"
    (r"(?:sum of|adding) (\S*\d) and (?=\S*\d (?:is|gives) )", r"\1 + "),
]
_NOTATION = [
    (r"\{,\}|(?<=\d)(?:[\u2009\u202f]|\\,)(?=\d{3}\b)", ","),
    (r"\\(?:text|mathbf|boxed)\{([^{}]*)\}", r"\1"),
    (r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1) / (\2)"),
    (r"\\(?:times|cdot)|(?<=[\d)%]) ?\* ?(?=[\d($])", " × "),
    (r"\\div", "÷"),
    (r"\n[ \t]*(?=[=≈] )", " "),
    (r"\\approx", "≈"),
    (r"\\[][()]|\\(?=[%$])", ""),
]
_EQUATION = re.compile(rf"({_TERM}(?:[-+*/]{_TERM})+)=(?=({_TERM}(?:[-+*/]{_TERM})*))")
_COMPARISON = re.compile(r"(?<![-+*/])([nd])w?([<>≥≤])(?=([nd])(?!w?[-+*/]))")
_CHOICE = re.compile(r"\bthe (?:(higher|later|larger|greater)|lower|earlier|smaller) of $")
_SUPPOSED = re.compile(r"\b(?:if|whether)\b|\?|\b(?:false|no|fails?|excluded?)\b|[✗✘❌]")
_OPERATIONS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}


def plain_maths(text: str) -> str:
    """Text without LaTeX, and with × where a star would be taken for emphasis."""
    return _rewritten(text, _NOTATION)


def _rewritten(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, plain in rules:
        text = re.sub(pattern, plain, text)
    return text


def check_arithmetic(sentence: str) -> list[Decimal]:
    """The results that a folded sentence works out rightly. A wrong one is rejected."""
    sentence = _rewritten(sentence, _SPOKEN)
    skeleton, figures = _skeleton(sentence)
    results: list[Decimal] = []
    for match in _EQUATION.finditer(skeleton):
        steps, stated_steps = (_evaluate(skeleton, figures, *match.span(side)) for side in (1, 2))
        if not steps or not stated_steps or "n" not in match[2]:
            continue
        left, right = steps[-1], stated_steps[-1]
        stated = figures[skeleton.index("n", match.start(2))]
        percent = sentence[stated.end : stated.end + 2].lstrip().startswith("%")
        # "10 + 20 = 30 / 2 = 15" carries on from its first result.
        readings = [right, *([stated.value] if match[2].count("n") > 1 else [])]
        if not any(
            isinstance(reading, Decimal) and abs(left * scale - reading) * 2 <= stated.step
            for reading in readings
            for scale in ((1, 100) if percent else (1,))
        ):
            raise Rejected("trace_arithmetic", f"wrong calculation: {sentence}")
        results += [*steps, left * 100] if percent else steps
    if not _SUPPOSED.search(sentence):
        for match in _COMPARISON.finditer(skeleton):
            if not compares(figures[match.start(1)].value, match[2], figures[match.end()].value):
                raise Rejected("trace_arithmetic", f"wrong comparison: {sentence}")
        _check_choices(sentence, [*figures.values()])
    return results


def _check_choices(sentence: str, figures: list[Figure]) -> None:
    """As in "the later of 1961 and 1975 is 1975"."""
    for one, other, chosen in zip(figures, figures[1:], figures[2:], strict=False):
        links = sentence[one.end : other.start], sentence[other.end : chosen.start]
        if links == (" and ", " is ") and (choice := _CHOICE.search(sentence, 0, one.start)):
            passed_over = {one.value: other.value, other.value: one.value}.get(chosen.value)
            sign = "<" if choice[1] else ">"
            if passed_over is not None and compares(chosen.value, sign, passed_over):
                raise Rejected("trace_arithmetic", f"wrong comparison: {sentence}")


def _skeleton(sentence: str) -> tuple[str, dict[int, Figure]]:
    marks: list[str] = []
    figures = {}
    kinds = list(_SIGNS)
    position = 0
    for figure in find_figures(sentence):
        tokens = _TOKEN.finditer(sentence, position, figure.start)
        marks += [kinds[(token.lastindex or 0) - 1] for token in tokens]
        figures[len(marks)] = figure
        marks.append("d" if isinstance(figure.value, date) else "n")
        position = figure.end
    marks += [kinds[(token.lastindex or 0) - 1] for token in _TOKEN.finditer(sentence, position)]
    return "".join(marks), figures


def _evaluate(skeleton: str, figures: dict[int, Figure], start: int, end: int) -> list[Decimal]:
    """The result of each operation, the whole last; nothing if it is no sum."""
    source = "".join(
        f"n{at}" if at in figures else skeleton[at].strip("w") for at in range(start, end)
    )
    surplus = source.count("(") - source.count(")")  # brackets of the sentence, not of the sum
    steps = []

    def value(node: ast.AST) -> Any:
        if isinstance(node, ast.BinOp):
            result = _OPERATIONS[type(node.op)](value(node.left), value(node.right))
            steps.append(Decimal(result.days if isinstance(result, timedelta) else result))
            return steps[-1]
        if isinstance(node, ast.UnaryOp):
            return -value(node.operand)
        return figures[int(ast.unparse(node)[1:])].value

    try:
        whole = value(ast.parse("(" * -surplus + source + ")" * surplus, mode="eval").body)
        return [*steps, Decimal(whole)]
    except (SyntaxError, TypeError, ValueError, ArithmeticError, RecursionError):
        return []  # its result then counts as a figure without a source
