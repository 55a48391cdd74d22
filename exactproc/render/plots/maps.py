"""A value over two parameters: a heat map, contours, or a phase diagram of its cases."""

from collections.abc import Callable, Sequence
from math import inf, nan
from typing import Any, NamedTuple

from exactproc import guards
from exactproc.algebra import printing
from exactproc.algebra.exact.scalars import Point, Rational
from exactproc.algebra.geometry.regions import PlainRegion
from exactproc.algebra.outcomes import Infinite, Outcome, Unknown
from exactproc.algebra.printing import decisions, sentences
from exactproc.algebra.reals import forms
from exactproc.algebra.values import Value
from exactproc.render.plots import planes, style, traces
from exactproc.render.plots.planes import Axis, Cut, Shape

CLOSED_FORM_POINTS, ENCLOSURE_POINTS, MAX_POINTS = 45, 15, 300
"""Along each axis."""

WIDE = 0.02
"""A point gets no colour if its enclosure fills more than this share of the scale."""

MAX_LABEL = 36
_FILLS = ("#CFE3F2", "#FBE3B8", "#C6EADB", "#F0D5E5", "#F7F3B6", "#D9D2EE")
_GREY = {"facecolor": "0.93", "edgecolor": "0.6", "linewidth": 0}


class _Case(NamedTuple):
    outcome: Outcome
    label: str
    shape: Shape


class _Mesh(NamedTuple):
    """Samples across a strip, as arrays of one shape."""

    xs: Any
    ys: Any
    lower: Any
    upper: Any


def draw(
    ax: Any,
    value: Value,
    label: str,
    kind: style.MapKind | None,
    between: object,
    points: int | None,
    at_point: Callable[[Point], Value] | None = None,
    words: Sequence[str] = (),
) -> None:
    """`at_point` is asked where a case is unknown, and `words` name the values 0, 1, ..."""
    guards.require("points along each axis of a map", points or 0, MAX_POINTS, "plot fewer")
    x, y = planes.axes(value.region, value.parameters, between)
    pieces = list(value.pieces)
    cases = [
        _Case(pieces[i][1], _label(pieces[i], at, words), planes.shape(pieces[i][0], x, y))
        for i, at in decisions.rows([part for part, _ in pieces])
    ]
    if len(cases) > 1:
        cases[-1] = cases[-1]._replace(label=f"{cases[-1].label}  otherwise")
    varies = any(_varies(c.outcome, at_point) and c.shape.strips for c in cases)
    if (kind or ("heatmap" if varies else "phases")) == "phases":
        handles = _phases(ax, cases)
        ax.set_title(label, fontsize="medium")
    else:
        handles = _heights(ax, cases, (x, y), label, kind == "contours", points, at_point)
    handles = {**_special(ax, cases), **handles}
    for axis, set_label, set_limits in (
        (x, ax.set_xlabel, ax.set_xlim),
        (y, ax.set_ylabel, ax.set_ylim),
    ):
        set_label(style.parameter(axis.name))
        set_limits(float(axis.lower), float(axis.upper))
    ax.set_box_aspect(1)
    for spine in ax.spines.values():
        spine.set(visible=True, linewidth=0.6)
    if handles:
        below = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.17), "borderaxespad": 0}
        columns = 2 if len(handles) > 1 and max(map(len, handles)) < 24 else 1
        ax.legend(handles.values(), handles, ncols=columns, fontsize="small", **below)


def _varies(x: Outcome, at_point: object) -> bool:
    if isinstance(x, Unknown):
        return at_point is not None
    return not isinstance(x, Infinite) and bool(forms.parameters(x))


def _label(
    piece: tuple[PlainRegion, Outcome], where: PlainRegion | None, words: Sequence[str]
) -> str:
    part, x = piece
    if isinstance(x, Infinite | Unknown):
        text = "unknown" if isinstance(x, Unknown) else "−∞" if x.sign < 0 else "∞"
    elif not forms.is_closed(x) and forms.parameters(x):
        text = "finite"
    elif words and isinstance(x, Rational):
        text = words[int(x)]
    elif len(text := printing.number_text(x, part)) > MAX_LABEL:
        text = "the general formula" if where is None else "its own formula"
    if where is not None and len(condition := sentences.condition_text(where)) <= 2 * MAX_LABEL:
        text += f"  if {condition}"
    return style.formula(text)


def _fill(ax: Any, case: _Case, **look: Any) -> Any:
    """Colours the strips of a case, and returns a handle for the legend."""
    return [ax.fill_between(*zip(*strip), **look) for strip in case.shape.strips][-1]


def _phases(ax: Any, cases: Sequence[_Case]) -> dict[str, Any]:
    handles: dict[str, Any] = {}
    for case in reversed([case for case in cases if case.shape.strips]):
        colour = _FILLS[len(handles) % len(_FILLS)]
        look = {"hatch": "///", **_GREY} if isinstance(case.outcome, Unknown) else {"color": colour}
        handles[_unused(case.label, handles)] = _fill(ax, case, **look)
    return dict(reversed(handles.items()))


def _unused(label: str, taken: dict[str, Any]) -> str:
    while label in taken:
        label += " "
    return label


def _special(ax: Any, cases: Sequence[_Case]) -> dict[str, Any]:
    """The curves and the points on which a case of their own holds."""
    from matplotlib.patheffects import withStroke

    halo = {"path_effects": [withStroke(linewidth=3.4, foreground="white")], "clip_on": False}
    colours = [style.COLOURS[i] for i in (1, 6, 3, 0, 2, 4, 5)]
    handles: dict[str, Any] = {}
    for case in cases:
        strips, curves, points = case.shape
        if strips or not (curves or points):
            continue
        look = {"color": colours[len(handles) % len(colours)], **halo}
        if points:
            (handle,) = ax.plot(*zip(*points), "o", markersize=6, zorder=5, **look)
        if curves:
            spots = [spot for curve in curves for spot in (*curve, (nan, nan))]
            (handle,) = ax.plot(*zip(*spots), linewidth=1.8, zorder=4, **look)
        handles[_unused(case.label, handles)] = handle
    return handles


def _heights(
    ax: Any,
    cases: Sequence[_Case],
    axes: tuple[Axis, Axis],
    label: str,
    as_lines: bool,
    points: int | None,
    at_point: Callable[[Point], Value] | None,
) -> dict[str, Any]:
    import numpy
    from matplotlib import cm, colors, ticker

    handles, meshes = {}, []
    for case in (case for case in cases if case.shape.strips):
        if isinstance(case.outcome, Infinite):
            handles[case.label] = _fill(ax, case, hatch="xx", **_GREY)
        elif isinstance(case.outcome, Unknown) and at_point is None:
            handles[case.label] = _fill(ax, case, hatch="///", **_GREY)
        else:
            own = [_mesh(case.outcome, s, axes, points, at_point) for s in case.shape.strips]
            meshes += [(case, mesh) for mesh in own]
    # A pole on a border must not flatten everything else.
    ends, inner = (_finite(meshes, share) for share in (0, 1 / 8))
    low, high = numpy.percentile(inner, [1, 99])
    least, most = max(ends.min(), 1.5 * low - high / 2), min(ends.max(), 1.5 * high - low / 2)
    extend = ["neither", "min", "max", "both"][(ends.min() < least) + 2 * (ends.max() > most)]
    most += (most - least < 1e-9) * max(abs(most), 1) / 10
    levels = ticker.MaxNLocator(9 if as_lines else 14, steps=[1, 2, 2.5, 5, 10]).tick_values(
        least, most
    )
    scale: dict[str, Any] = {
        "levels": levels,
        "cmap": "viridis",
        "norm": colors.Normalize(levels[0], levels[-1]),
    }
    for case, mesh in meshes:
        with numpy.errstate(invalid="ignore"):
            is_narrow = mesh.upper - mesh.lower <= WIDE * (levels[-1] - levels[0])
            heights = numpy.where(is_narrow, (mesh.lower + mesh.upper) / 2, nan)
        if not is_narrow.all():
            gap = "∞" if (mesh.lower[~is_narrow] == inf).all() else "not known closely enough"
            handles[gap] = _fill(ax, case, hatch="///", zorder=0, **_GREY)
        if not is_narrow.any():
            continue
        if as_lines:
            ax.clabel(ax.contour(mesh.xs, mesh.ys, heights, linewidths=1, **scale), fontsize=8)
        else:
            drawn = ax.contourf(mesh.xs, mesh.ys, heights, extend=extend, **scale)
            drawn.set_edgecolor("face")  # or a viewer shows seams
    if as_lines or not any(numpy.isfinite(mesh.lower).any() for _, mesh in meshes):
        ax.set_title(label, fontsize="medium")
    else:
        bands = cm.ScalarMappable(scale["norm"], "viridis")
        place = ax.inset_axes((1.04, 0, 0.05, 1))
        ax.figure.colorbar(
            bands, place, boundaries=levels, ticks=levels[::2], extend=extend, label=label
        )
    return handles


def _finite(meshes: Sequence[tuple[_Case, _Mesh]], share: float) -> Any:
    """The finite bounds, without this share of the samples along each border."""
    import numpy

    found = []
    for _, mesh in meshes:
        inner = tuple(slice(int(n * share), n - int(n * share)) for n in mesh.xs.shape)
        found += [side[inner][numpy.isfinite(side[inner])] for side in (mesh.lower, mesh.upper)]
    return numpy.concatenate(found) if sum(map(len, found)) else numpy.zeros(1)


def _mesh(
    outcome: Outcome,
    strip: list[Cut],
    axes: tuple[Axis, Axis],
    points: int | None,
    at_point: Callable[[Point], Value] | None,
) -> _Mesh:
    """Samples on a grid that is bent to the strip, so that the colours end at its exact border."""
    import numpy

    x, y = axes
    is_closed = not isinstance(outcome, Infinite | Unknown) and forms.is_closed(outcome)
    count = points or (CLOSED_FORM_POINTS if is_closed else ENCLOSURE_POINTS)
    at, lower, upper = numpy.array(strip).T
    across = 2 + round((count - 2) * (at[-1] - at[0]) / x.length)
    up = 2 + round((count - 2) * (upper - lower).max() / y.length)
    # Enclosures converge slowly at a border, and formulas may have no value on it.
    margin = 1e-6 if is_closed else 0.004

    def spread(n: int) -> Any:
        """Shares of a side, denser towards its ends, where entropies are steep."""
        return 0.5 - (0.5 - margin) * numpy.cos(numpy.linspace(0, numpy.pi, n))

    columns, shares = at[0] + spread(across) * (at[-1] - at[0]), spread(up)[:, None]
    bottom, top = (numpy.interp(columns, at, side) for side in (lower, upper))
    xs, ys = numpy.broadcast_arrays(columns, bottom + shares * (top - bottom))

    def sample(a: float, b: float) -> tuple[float, float]:
        if is_closed:
            point = {
                x.name: Rational(*a.as_integer_ratio()),
                y.name: Rational(*b.as_integer_ratio()),
            }
            return traces.roughly(outcome, point)
        point = {x.name: _short(a, x), y.name: _short(b, y)}
        if isinstance(outcome, Unknown) and at_point:
            return traces.of_call(at_point, point)
        return traces.bounds(outcome, point)

    found = numpy.array([sample(a, b) for a, b in zip(xs.ravel().tolist(), ys.ravel().tolist())])
    return _Mesh(xs, ys, *(found[:, side].reshape(xs.shape) for side in (0, 1)))


def _short(t: float, axis: Axis) -> Rational:
    """A rational of few digits that no eye can tell from t."""
    share = Rational(round((t - float(axis.lower)) / axis.length * 4999), 4999)
    return axis.lower + (axis.upper - axis.lower) * share
