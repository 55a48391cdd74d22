"""Membership in a polyhedral cone, by the exact simplex method."""

from collections.abc import Hashable, Iterator

from exactproc.algebra import ledger, signs
from exactproc.algebra.exact.scalars import ONE, ZERO
from exactproc.algebra.matrices import linear
from exactproc.algebra.matrices.distinct import key
from exactproc.algebra.matrices.linear import Matrix, Vector


def in_cone(rays: Matrix, target: Vector) -> bool:
    """Whether `target` is a combination of the rays with weights ≥ 0, in a running algorithm."""
    return next(cone_weights(rays, [target])) is not None


def cone_weights(rays: Matrix, targets: Matrix) -> Iterator[Vector | None]:
    """Such weights for each target, or None if there are none.

    The first independent rays often suffice, and one elimination tries them for all targets. That
    spares the simplex method and its many cases.
    """
    for target, weights in zip(targets, _plain_solutions(rays, targets)):
        if weights is not None and all(signs.sign(x) >= 0 for x in weights.values()):
            yield weights
        else:
            yield weights_in_cone(rays, target)


def weights_in_cone(rays: Matrix, target: Vector) -> Vector | None:
    """Weights ≥ 0 that combine the rays to the target, or None if there are none.

    Each coordinate's equation starts with a slack variable of its own, and the sum of the slacks
    is driven down. Taking the least eligible index each time (Bland's rule) cannot cycle.
    """
    count = len(rays)
    width = 1 + max((j for vector in (*rays, target) for j in vector), default=0)
    columns = linear.transposed([*rays, target], width)  # entry `count` is the right-hand side
    rows = {
        count + 1 + j: linear.scaled(row, -ONE if signs.sign(row.get(count, ZERO)) < 0 else ONE)
        for j, row in enumerate(columns)
    }
    while True:
        slack = linear.combination((ONE, row) for basic, row in rows.items() if basic > count)
        if not signs.sign(slack.get(count, ZERO)):
            return {i: row[count] for i, row in rows.items() if i < count and count in row}
        entering = next((i for i in sorted(slack) if i < count and signs.sign(slack[i]) > 0), None)
        if entering is None:
            return None
        ratios = {
            basic: row.get(count, ZERO) / row[entering]
            for basic, row in sorted(rows.items())
            if signs.sign(row.get(entering, ZERO)) > 0
        }
        leaving, *others = ratios
        for basic in others:
            if signs.sign(ratios[basic] - ratios[leaving]) < 0:
                leaving = basic
        pivot = rows.pop(leaving)
        pivot = linear.scaled(pivot, ONE / pivot[entering])
        rows = {
            basic: linear.combination([(ONE, row), (-row.get(entering, ZERO), pivot)])
            for basic, row in rows.items()
        } | {entering: pivot}


@ledger.generic("a solution is an identity, and the signs of its weights are asked afterwards")
def _plain_solutions(rays: Matrix, targets: Matrix) -> list[Vector | None]:
    known: dict[Hashable, Vector] = {key({}): {}}
    known |= {key(ray): {i: ONE} for i, ray in reversed([*enumerate(rays)]) if ray}
    others = [target for target in targets if key(target) not in known]
    found = iter(linear.solutions(rays, others) if others else ())
    return [known[k] if (k := key(target)) in known else next(found) for target in targets]
