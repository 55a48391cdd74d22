"""Plots, through matplotlib."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from exactproc import guards
from exactproc.algebra.types import NumberLike
from exactproc.algebra.verdicts import Verdict
from exactproc.errors import InputError
from exactproc.models.model import Model
from exactproc.render.plots import style
from exactproc.theory import runs
from exactproc.theory.updates import UpdateMap, update_map

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MAX_POINTS = 10_000
MAX_LENGTH = 1000

KINDS = ("updates", "beliefs", "block_entropy")
"""The pictures of a model that are asked for by name."""

M = TypeVar("M", bound=Model)

Plotted: TypeAlias = NumberLike | Verdict | UpdateMap | Callable[..., object]
"""A formula or a Value, a Verdict, an update map, or a function of the model or its name."""

Range: TypeAlias = Sequence[NumberLike]
"""Two ends."""


def plot(
    what: Plotted | Sequence[Plotted] | Mapping[str, Plotted],
    model: Model | None = None,
    *,
    path: str | PathLike[str] | None = None,
    base: NumberLike | None = None,
    between: Range | Sequence[Range] | Mapping[str, Range] | None = None,
    points: int | None = None,
    length: int | None = None,
    kind: style.MapKind | None = None,
    ax: "Axes | None" = None,
) -> "Figure":
    """Curves against one parameter, a map over two, or a picture of a model without any.

    Parameters
    ----------
    what : Value, Verdict, function, str, or a list or {label: ...} of these
        A function, such as `entropy_rate`, or its name, is applied to the model. Update maps can
        be drawn too, and so can "updates", "beliefs" and "block_entropy".
    model : HMM or OOM, optional
    path : str or Path, optional
        A .pdf, .svg, .png or .eps file to save the figure to.
    base : number, optional
        Is passed to the functions; 2 gives bits.
    between : pair, optional
        The range to show. With two parameters, also a pair for each, or {name: pair}.
    points : int, optional
        The number of samples along each axis.
    length : int, optional
        The longest word.
    kind : {"heatmap", "contours", "phases"}, optional
        For two parameters. By default a phase diagram if every case is constant, else a heat map.
    ax : matplotlib Axes, optional
        Where to draw.

    Returns
    -------
    matplotlib Figure

    Examples
    --------
    >>> import exactproc as xp
    >>> chain = xp.HMM.from_markov_chain([["1 - p", "p"], ["q", "1 - q"]])
    >>> legend = plot(xp.dimension, chain).axes[0].get_legend()
    >>> [text.get_text() for text in legend.get_texts()]
    ['1  if p + q = 1', '2  otherwise']
    """
    from exactproc.render.plots import beliefs, blocks, curves  # on first use, like matplotlib

    if kind is not None and kind not in style.MAP_KINDS:
        raise InputError(f"kind is one of {', '.join(style.MAP_KINDS)}, not {kind!r}")
    if model is not None:
        runs.common_region(model)
    if points is not None:
        points = guards.whole_number(points, "points", 3, MAX_POINTS, "plot fewer")
    if length is not None:
        length = guards.whole_number(length, "the length in a plot", 0, MAX_LENGTH)
    name = what.replace("-", "_") if isinstance(what, str) else None
    several: Any = what if isinstance(what, list | tuple) else [what]
    with style.axes(ax, path) as axes:
        if name == "block_entropy":
            blocks.draw(axes, _fixed(model, name), base, length)
        elif name == "beliefs":
            beliefs.draw_set(axes, runs.require_hmm(_fixed(model, name)), length)
        elif name == "updates":
            hmm = runs.require_hmm(_fixed(model, name))
            possible = dict.fromkeys(sorted(symbol for _, _, symbol, _ in hmm.general.edges()))
            beliefs.draw_maps(axes, [update_map(hmm, hmm.alphabet[d]) for d in possible], points)
        elif several and all(isinstance(each, UpdateMap) for each in several):
            for each in several:
                _fixed(each.model, "an update map")
            beliefs.draw_maps(axes, several, points)
        elif isinstance(what, Model):
            raise InputError("say what to plot, as in plot(xp.entropy_rate, model)")
        else:
            curves.draw(axes, what, model, base, between, points, kind)
    figure: Figure = axes.figure
    return figure


def _fixed(model: M | None, kind: str) -> M:
    if model is None:
        raise InputError(f"a plot of {kind} needs a model: plot({kind!r}, model)")
    if model.parameters:
        raise InputError(
            f"a plot of {kind} needs a value for {', '.join(model.parameters)} "
            "(use model.subs(), or --at)"
        )
    return model
