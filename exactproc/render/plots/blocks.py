"""The block-entropy curve, with its asymptote."""

from itertools import count
from math import isfinite, nan
from typing import Any

from exactproc.algebra.printing import decimals
from exactproc.algebra.reals.forms import Form
from exactproc.errors import InputError
from exactproc.models.model import Model
from exactproc.render.plots import curves, style, traces
from exactproc.theory.measures.blocks import block_entropy_curve
from exactproc.theory.measures.excess import excess_entropy
from exactproc.theory.measures.rate import entropy_rate

MAX_DEFAULT_WORDS = 1024
MAX_GAP = 0.01
"""The asymptote is drawn only if the entropy rate and the excess entropy are known this well."""


def draw(ax: Any, model: Model, base: Any, length: int | None) -> None:
    """H(n) for n up to `length`, and for a stationary process its asymptote E + hn."""
    if length is None:
        length = max(
            n for n in range(1, 11) if n == 1 or len(model.alphabet) ** n <= MAX_DEFAULT_WORDS
        )
    heights = list(map(traces.constant, block_entropy_curve(model, length, base), count()))
    widest = traces.Trace([heights]).extent * curves.THIN
    middles = [h.middle if h.upper - h.lower <= widest else nan for h in heights]
    handles = ax.plot(range(length + 1), middles, "o-", color=style.COLOURS[0], markersize=4)
    if wide := [h for h in heights if h.upper - h.lower > widest]:
        ax.vlines(*zip(*wide), color=style.COLOURS[0], alpha=0.6, linewidth=3)
    if line := _asymptote(model, base):
        ends = [line[0], line[0] + line[1] * length]
        handles += ax.plot([0, length], ends, "--", color=style.COLOURS[1], linewidth=1, zorder=1)
        curves.legend(ax, handles, ["$H(n)$", r"$E + h n$"])
    ax.xaxis.get_major_locator().set_params(integer=True)
    ax.set(xlabel="block length $n$", ylabel=f"block entropy ({style.unit(base)})")


def _asymptote(model: Model, base: Any) -> tuple[float, float] | None:
    line = []
    for measure in (entropy_rate, excess_entropy):  # the second is dear, and wider than the first
        try:
            ((_, x),) = measure(model, base).pieces
        except InputError:  # the process is not stationary
            return None
        lower, upper = traces.bounds(decimals.at_a_glance(x) if isinstance(x, Form) else x, {})
        if MAX_GAP < upper - lower <= 3 * MAX_GAP:  # the whole budget may just suffice
            lower, upper = traces.bounds(x, {})
        if not (isfinite(lower) and upper - lower <= MAX_GAP):
            return None
        line.append((lower + upper) / 2)
    return line[1], line[0]
