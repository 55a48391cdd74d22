"""Hypothesis strategies for exact models."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from exactproc import guards
from exactproc.algebra import reading
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Rational, Scalar
from exactproc.errors import Error, InputError
from exactproc.models.hmm import HMM

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Size = int | tuple[int, int]


def hmms(
    states: Size = (1, 4),
    symbols: Size = (2, 3),
    *,
    unifilar: bool | None = None,
    parameters: Sequence[str] = (),
    max_weight: int = 6,
) -> "SearchStrategy[HMM]":
    """Irreducible HMMs with states 0, 1, ... and symbols among 0, 1, ..., which shrink to cycles.

    A size is a number, or a pair of the least and the greatest. `unifilar` asks for models that
    all are, or all are not. Each of the `parameters` occurs, and ranges over (0, 1). Probabilities
    are otherwise ratios of whole weights up to `max_weight`.
    """
    try:
        from hypothesis import strategies
    except ImportError:
        raise Error("strategies need Hypothesis: pip install hypothesis") from None
    names = [parameters] if isinstance(parameters, str) else list(parameters)
    if not all(isinstance(name, str) and name.isidentifier() for name in names):
        raise InputError(f"parameters are names such as 'p', not {parameters!r}")
    # A fork needs two targets, and a parameter needs a state with two edges.
    fewest, most = _range("states", states, 1 + (unifilar is False))
    guards.require_few_states(most)
    sizes = strategies.integers(fewest, most)
    alphabets = strategies.integers(*_range("symbols", symbols, 1 + bool(names)))
    weights = strategies.integers(1, _range("max_weight", max_weight, 1)[1])

    def build(draw: Any) -> HMM:
        size, letters = draw(sizes), draw(alphabets)
        state, symbol = strategies.integers(0, size - 1), strategies.integers(0, letters - 1)
        rows: list[dict[tuple[int, int], Scalar]] = []
        for source in range(size):
            first = draw(symbol), (source + 1) % size  # these close a cycle through all states
            moves = [first, *draw(strategies.lists(strategies.tuples(symbol, state), max_size=4))]
            if source == 0 and unifilar is False:
                moves.append((first[0], 0))
            if source == 0 and names:
                moves.append(((first[0] + 1) % letters, 0))
            if unifilar:
                moves = list(dict(reversed(moves)).items())
            row = {move: draw(weights) for move in sorted(set(moves))}
            rows.append({move: Rational(w, sum(row.values())) for move, w in row.items()})
        for name in names:
            choice = draw(strategies.sampled_from([row for row in rows if len(row) > 1]))
            giver, taker, *_ = draw(strategies.permutations(list(choice)))
            kept = choice[giver] * reading.entry(name).scalar
            choice[giver], choice[taker] = (
                kept,
                scalars.total([choice[taker], choice[giver], -kept]),
            )
        edges = [(g, h, d, x) for g, row in enumerate(rows) for (d, h), x in row.items()]
        return HMM(edges, assume=[f"0 < {name} < 1" for name in names] or None)

    return strategies.composite(build)()


def _range(subject: str, size: Size, least: int) -> tuple[int, int]:
    match size:
        case int(lower):
            upper = lower
        case (int(lower), int(upper)):
            pass
        case _:
            raise InputError(f"{subject} must be a whole number or a pair of them, not {size!r}")
    if upper < max(lower, least):
        raise InputError(
            f"{subject}={size} allows no such model: it needs at least {max(lower, least)}"
        )
    return max(lower, least), upper
