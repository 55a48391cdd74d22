"""The transition graph in the DOT language, and pictures of it made by Graphviz."""

import subprocess

from exactproc.algebra import printing
from exactproc.errors import Error, LimitError
from exactproc.formats.dot import LEGEND
from exactproc.models.hmm import HMM
from exactproc.render import escaping
from exactproc.render.diagrams import beliefs

MAX_SECONDS = 60


def source(model: HMM) -> str:
    """A digraph with symbol|probability on each edge, and arrows for a given initial law."""
    names = [escaping.dot(state) for state in model.states]
    if len(set(names)) < len(names):  # they differ only in control characters
        names = [escaping.dot(repr(state)) for state in model.states]
    shape = "circle" if all(len(str(state)) <= 3 for state in model.states) else "ellipse"
    scope = f" for {model.region}" if model.region.constrained else ""
    lines = [
        f"digraph {escaping.dot(model.name or 'model')} {{",
        f'  comment="{LEGEND}{scope}";',
        "  rankdir=LR;",
        f'  node [shape={shape}, fontname="Times"];',
        '  edge [arrowsize=0.7, fontname="Times", fontsize=12];',
        *(f"  {name}{_attributes(model, state)};" for state, name in enumerate(names)),
    ]
    arrows: dict[str, list[str]] = {}  # parallel edges share one, or their labels would overlap
    for start, target, symbol, x in model.general.edges():
        label = f"{model.alphabet[symbol]}|{printing.number_text(x, model.region)}"
        arrows.setdefault(f"{names[start]} -> {names[target]}", []).append(label)
    for arrow, labels in arrows.items():
        label = r"\n".join(escaping.dot(each)[1:-1] for each in labels)
        lines.append(f'  {arrow} [label="{label}"];')
    for state, x in (model.general.given_initial or {}).items():
        entry = f'"start {state}"'
        while entry in names:
            entry = f'"_{entry[1:]}'
        label = escaping.dot("" if x == 1 else printing.number_text(x, model.region))
        lines.append(f'  {entry} [shape=none, label="", width=0, height=0];')
        lines.append(f"  {entry} -> {names[state]} [label={label}];")
    return "\n".join([*lines, "}", ""])


def _attributes(model: HMM, state: int) -> str:
    """For a state that stands for a belief, a label with that belief under its name."""
    belief, others = beliefs.shown(model, state)
    lines = [f"{g}: {printing.number_text(x, model.region)}" for g, x in belief]
    lines += [f"and {others} more"] * bool(others)
    label = r"\n".join(escaping.dot(line)[1:-1] for line in (model.states[state], *lines))
    return f' [label="{label}", shape=box, style=rounded, fontsize=12]' if lines else ""


def rendered(text: str, kind: str) -> bytes:
    """What Graphviz makes of a graph, as "svg", "pdf" or "png"."""
    command = ["dot", f"-T{kind}", *["-Gdpi=200"] * (kind == "png")]
    try:
        run = subprocess.run(command, input=text.encode(), capture_output=True, timeout=MAX_SECONDS)
    except OSError:
        raise Error(
            f"{kind} diagrams need Graphviz's dot program: install it, or draw as tikz or dot"
        ) from None
    except subprocess.TimeoutExpired:
        raise LimitError(
            f"Graphviz did not lay out the graph in {MAX_SECONDS} s (draw it as dot, and try sfdp)"
        ) from None
    if run.returncode:
        cause = escaping.one_line(run.stderr.decode(errors="replace")).strip()[:200]
        raise Error(f"Graphviz could not draw the graph: {cause or 'it was stopped'}")
    return run.stdout
