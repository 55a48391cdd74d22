"""The transition graph as a TikZ picture, with symbol|probability on each edge."""

import re

from exactproc.algebra import printing
from exactproc.algebra.exact.scalars import Scalar
from exactproc.errors import TooLargeError
from exactproc.models.hmm import HMM
from exactproc.models.labels import Label
from exactproc.render import escaping
from exactproc.render.diagrams import beliefs, placing, routing
from exactproc.render.diagrams.routing import Arrow, Route

MAX_STATES = 100
MAX_ARROWS = 500
MAX_EXTENT = 400
"""In centimetres; TeX has no length above 575."""

# The page is cut to the picture by hand, since small TeX installations lack the standalone class.
_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath,amssymb,tikz}
\begin{document}
\setbox0=\hbox{\setlength{\fboxrule}{0pt}\fbox{%
"""
_ENDING = r"""}}
\hoffset=-1in \voffset=-1in
\pdfpagewidth=\wd0 \pdfpageheight=\dimexpr\ht0+\dp0\relax
\shipout\box0
\end{document}
"""


def picture(model: HMM, standalone: bool = False) -> str:
    """A tikzpicture that needs the packages tikz, amsmath and amssymb, and no TikZ library."""
    labels = _arrow_labels(model)
    if len(model.states) > MAX_STATES or len(labels) > MAX_ARROWS:
        raise TooLargeError(
            f"TikZ diagrams have at most {MAX_STATES} states and {MAX_ARROWS} arrows, "
            f"not {len(model.states)} and {len(labels)} (draw it as dot, svg or pdf)"
        )
    names, radii = zip(*(_node(model, state) for state in range(len(model.states))))
    radius = max(0.4, *radii)
    arrows = [Arrow(*ends, _extent(lines)) for ends, lines in labels.items()]
    links = [(a.source, a.target) for a in arrows if a.source is not None]
    widest = max((a.extent.real for a in arrows if a.source not in (None, a.target)), default=0)
    crowding = min(2.0, max(0, len(set(links)) / len(names) - 2) * 0.7)
    unit = 2 * radius + max(1.5, widest + 0.5) + crowding
    states = [z * unit for z in placing.positions(len(names), links)]
    states, routes = routing.spread_out(states, radius, arrows)
    if max(map(abs, states)) + max(abs(a.extent) for a in arrows) > MAX_EXTENT:
        raise TooLargeError("the diagram is too wide for TeX (draw it as dot, svg or pdf)")
    lines = [
        r"\begin{tikzpicture}[>=stealth, semithick, shorten >=1pt,",
        f"    state/.style={{circle, draw, inner sep=0pt, minimum size={2 * radius:.2f}cm}},",
        r"    emission/.style={font=\small, align=center, inner sep=2.5pt}]",
        *(
            f"  \\node[state] (s{i}) at ({_length(z.real)}, {_length(z.imag)}) {{${name}$}};"
            for i, (z, name) in enumerate(zip(states, names))
        ),
        *map(_path, arrows, routes, labels.values()),
        r"\end{tikzpicture}",
    ]
    text = "\n".join(lines)
    return f"{_PREAMBLE}{text}%\n{_ENDING}" if standalone else f"{text}\n"


def _node(model: HMM, state: int) -> tuple[str, float]:
    """A state's formula, with any belief under its name, and the radius that this needs."""
    name, (belief, others) = _label(model.states[state]), beliefs.shown(model, state)
    if not belief:
        return name, _width(name) / 1.8 + 0.14
    lines = [f"{_label(g)}\\colon {printing.number_latex(x, model.region)}" for g, x in belief]
    lines += [f"\\text{{and {others} more}}"] * bool(others)
    rows = r" \\[3pt] ".join([f"\\mathbf{{{name}}}", *lines])
    height = sum(0.54 if r"\frac" in line else 0.46 for line in [name, *lines])
    formula = f"\\mbox{{\\footnotesize$\\begin{{array}}{{@{{}}c@{{}}}} {rows} \\end{{array}}$}}"
    return formula, abs(complex(max(map(_width, lines)), height)) / 2 + 0.05


def _length(x: float) -> str:
    return f"{round(x, 2) + 0.0:g}"


def _arrow_labels(model: HMM) -> dict[tuple[int | None, int], list[str]]:
    """The lines of each arrow's label. Edges between the same two states share an arrow."""

    def probability(x: Scalar) -> str:
        return printing.number_latex(x, model.region)

    labels: dict[tuple[int | None, int], list[str]] = {}
    for source, target, symbol, x in model.general.edges():
        line = f"{_label(model.alphabet[symbol])} \\,|\\, {probability(x)}"
        labels.setdefault((source, target), []).append(line)
    for state, x in (model.general.given_initial or {}).items():
        labels[None, state] = [] if x == 1 else [probability(x)]
    return labels


def _label(label: Label) -> str:
    """A state or symbol for math mode: A, s1 and 0 as mathematics, anything else as text."""
    text = str(label)
    if re.fullmatch(r"[^\W\d_][0-9]*", text):
        return escaping.latex_name(text)
    return f"{{{text}}}" if re.fullmatch(r"-?[0-9]+", text) else f"\\text{{{escaping.latex(text)}}}"


def _width(formula: str) -> float:
    """A guess at the width of a formula, in centimetres."""
    formula = re.sub(
        r"\\(text|math[a-z]+|left|right|big[lr]|itshape|ensuremath)\b|\\,", "", formula
    )
    formula = re.sub(r"\\(?!frac)[a-zA-Z]+|\\[^a-zA-Z]", "x", formula)
    formula = re.sub(r"[_^]\{([^{}]*)\}", r"\1", formula)
    formula = re.sub(
        r"\\frac\{([^{}]*)\}\{([^{}]*)\}",
        lambda parts: max(parts.groups(), key=len).replace(" ", "").replace("+", "x"),
        formula,
    )
    operators = formula.count(" + ") + formula.count(" - ")
    return 0.16 * len(re.sub(r"[{} ]", "", formula)) + 0.22 * operators


def _extent(lines: list[str]) -> complex:
    height = sum(0.52 if r"\frac" in line else 0.42 for line in lines)
    return complex(max(map(_width, lines), default=0) + 0.25, height + 0.1)


def _path(arrow: Arrow, route: Route, lines: list[str]) -> str:
    options = f"emission, anchor={route.anchor}"
    options += f", pos={route.position}" * (route.position != 0.5)
    text = r" \\[2pt] ".join(f"${line}$" for line in lines)
    label = f" node[{options}] {{{text}}}" if lines else ""
    if arrow.source is None:
        state = f"(s{arrow.target}.{route.angle})"
        start = f"{state} ++({route.angle}:{routing.ENTRY_LENGTH})"
        return f"  \\draw[->] {start} --{label} {state};"
    if arrow.source == arrow.target:
        out, back = route.angle + routing.LOOP_SPREAD, route.angle - routing.LOOP_SPREAD
        shape = f"[loop, out={out}, in={back}, distance={routing.LOOP_REACH}cm]"
    else:
        side = "left" if route.angle > 0 else "right"
        shape = f"[bend {side}={abs(route.angle)}]" if route.angle else ""
    return f"  \\draw[->] (s{arrow.source}) to{shape}{label} (s{arrow.target});"
