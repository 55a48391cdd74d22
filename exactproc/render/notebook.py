"""How values, regions, distributions, verdicts and models look in Jupyter."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import singledispatch

from exactproc.algebra import printing
from exactproc.algebra.values import Region, Value
from exactproc.algebra.verdicts import Verdict, word_text
from exactproc.errors import Error
from exactproc.models.hmm import HMM
from exactproc.models.labels import Distribution
from exactproc.models.oom import OOM
from exactproc.render import escaping
from exactproc.render.diagrams import dot

MAX_FORMULA = 5000
"""The most characters of LaTeX that a browser is asked to typeset as one formula."""

MAX_ROWS = 60
MAX_DRAWN_EDGES = 60

_PDFLATEX_ONLY = (r"\itshape", r"\ensuremath")


@singledispatch
def rich_forms(result: object) -> dict[str, str]:
    """Ways to show a result besides its `repr`, by MIME type."""
    return {}


def _is_typeset(formula: str) -> bool:
    return len(formula) <= MAX_FORMULA and not any(word in formula for word in _PDFLATEX_ONLY)


def _inline(x: Value | Region) -> str:
    """Markdown for a formula, which is plain text where MathJax would not cope."""
    if _is_typeset(formula := x.latex()):
        return f"${formula}$"
    text = str(x)
    return escaping.markdown(text[:MAX_FORMULA] + " …" * (len(text) > MAX_FORMULA))


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], count: int) -> str:
    lines = [header, ["---"] * len(header), *(row for row, _ in zip(rows, range(MAX_ROWS)))]
    text = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    return text + f"\n\nand {count - MAX_ROWS} more" * (count > MAX_ROWS)


def _scope(region: Region) -> str:
    return f" for {_inline(region)}" if region.constrained else ""


@rich_forms.register
def _formula(x: Value | Region) -> dict[str, str]:
    if isinstance(x, Value) and not x.is_known:
        return {}  # the text says why
    formula = x.latex()
    return {"text/latex": f"$\\displaystyle {formula}$"} if _is_typeset(formula) else {}


@rich_forms.register
def _distribution(law: Distribution) -> dict[str, str]:
    rows = ((escaping.markdown(label), _inline(x)) for label, x in law.items())
    table = _table((law.labels.kind, f"probability{_scope(law.region)}"), rows, len(law))
    return {"text/markdown": table}


@rich_forms.register
def _verdict(verdict: Verdict) -> dict[str, str]:
    where = _scope(verdict.region) if verdict.status == "proved" else ""
    if witness := verdict.counterexample:
        parts = [f"{escaping.markdown(n)} = {_inline(x)}" for n, x in witness.parameters.items()]
        if witness.word is not None:
            parts.append(f"word {escaping.markdown(word_text(witness.word))}")
        where = f" at {', '.join(parts)}" if parts else ""
    return {"text/markdown": f"**{verdict.status}**{where}: {escaping.markdown(verdict.reason)}"}


@rich_forms.register
def _hmm(model: HMM) -> dict[str, str]:
    """Its diagram if it is small and Graphviz is there, and otherwise its edges."""
    edges = model.edges
    if len(edges) <= MAX_DRAWN_EDGES:
        with suppress(Error):
            svg = dot.rendered(dot.source(model), "svg").decode()
            scope = f" for {model.region}" if model.region.constrained else ""
            caption = escaping.html(f"{model.name or 'HMM'}{scope}")
            return {"text/html": f"<div><p>{caption}</p>{svg[svg.index('<svg') :]}</div>"}
    rows = ((*map(escaping.markdown, edge[:3]), _inline(edge.probability)) for edge in edges)
    table = _table(("source", "target", "symbol", "probability"), rows, len(edges))
    title = f"**{escaping.markdown(model.name or 'HMM')}**{_scope(model.region)}"
    return {"text/markdown": f"{title}\n\n{table}"}


@rich_forms.register
def _oom(model: OOM) -> dict[str, str]:
    if len(model.states) ** 2 * len(model.alphabet) > 4 * MAX_ROWS:
        return {}
    parts: list[tuple[str, Sequence[Sequence[Value]]]] = [
        ("initial", [model.initial]),
        *((f"operator of {escaping.markdown(d)}", rows) for d, rows in model.operators.items()),
        ("final", [[x] for x in model.final]),
    ]
    lines = [f"**{escaping.markdown(model.name or 'OOM')}**{_scope(model.region)}"]
    for name, rows in parts:
        body = r" \\ ".join(" & ".join(map(printing.value_latex, row)) for row in rows)
        if not _is_typeset(body):
            return {}
        lines.append(f"{name}: $\\begin{{pmatrix}} {body} \\end{{pmatrix}}$")
    return {"text/markdown": "\n\n".join(lines)}
