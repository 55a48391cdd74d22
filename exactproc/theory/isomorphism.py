"""Whether two invariant HMMs differ only in the names of their states (Definition 2.17)."""

from collections import Counter
from collections.abc import Iterator

from exactproc.algebra import ledger
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import Scalar
from exactproc.algebra.verdicts import Finding, Verdict
from exactproc.models.hmm import HMM
from exactproc.models.labels import listing
from exactproc.models.machine import Machine, side_by_side
from exactproc.theory import invariant, rounding, runs, unifilar
from exactproc.theory.budget import STEPS, Budget


def isomorphic(a: HMM, b: HMM, *, budget: int = STEPS) -> Verdict:
    """Whether a bijection between the states of positive probability keeps μ and every edge.

    Parameters
    ----------
    a
        An HMM with an invariant initial distribution.
    b
        Another.
    budget
        The steps that the search for a bijection may take.

    Returns
    -------
    Verdict
        Proved, refuted with a counterexample, or unknown. `.holds_on` is where it is true.

    Examples
    --------
    >>> import exactproc as xp
    >>> even = xp.HMM([("X", "Y", 1, 1), ("Y", "X", 1, "2/3"), ("Y", "Y", 0, "1/3")])
    >>> verdict = isomorphic(xp.catalog.even(), even)
    >>> verdict.status, verdict.holds_on
    ('refuted', p = 1/3)

    References
    ----------
    Löhr (2009), Definition 2.17.
    """
    allowed = Budget(budget)

    def compare(first: Machine, second: Machine) -> Finding:
        left, right = map(invariant.recurrent_part, (first, second))
        if left.size != right.size:
            sizes = f"{left.size} and {right.size}"
            return Finding(False, f"the models have {sizes} states of positive probability")
        with ledger.apart() as rejections:  # they do not matter once a bijection is found
            images = _Search(left, right).run(allowed)
        if images is None:
            ledger.include(rejections)
            rounding.require_distinct_processes(a, b)
            return Finding(False, "no bijection of the states keeps μ and every edge")
        pairs = ((first.support[g], second.support[h]) for g, h in sorted(images.items()))
        renaming = listing(f"{a.states[g]} → {b.states[h]}" for g, h in pairs)
        return Finding(True, f"μ and every edge are kept by {renaming}")

    return runs.verdict(compare, "isomorphic", runs.require_hmm(a), runs.require_hmm(b))


class _Search:
    """Backtracking on the disjoint union, in which the second machine's states come last."""

    def __init__(self, left: Machine, right: Machine):
        self.size = left.size
        # With one closed class the edges fix μ.
        both = [m if len(m.closed_classes) > 1 else m.starting({}) for m in (left, right)]
        union = side_by_side([(scalars.ONE, machine) for machine in both])
        self.masses = union.initial
        self.links: list[dict[tuple[int, int], Scalar]] = [{} for _ in range(union.size)]
        """For each state, (symbol and direction, neighbour) → probability."""
        for g, h, symbol, x in union.edges():
            self.links[g][symbol, h] = self.links[h][~symbol, g] = x

    def run(self, budget: Budget) -> dict[int, int] | None:
        """An isomorphism, if there is one."""
        colours = self._colours()
        if Counter(colours[: self.size]) != Counter(colours[self.size :]):
            return None
        alike: dict[int, list[int]] = {}
        for h in range(self.size, 2 * self.size):
            alike.setdefault(colours[h], []).append(h)
        order = self._order()
        partner: dict[int, int] = {}
        choices: list[Iterator[int]] = [iter(alike[colours[order[0]]])]
        while choices:
            g = order[len(choices) - 1]
            if g in partner:
                del partner[partner.pop(g)]
            free = (h for h in choices[-1] if h not in partner)
            image = next((h for h in free if self._fits(g, h, partner, budget)), None)
            if image is None:
                choices.pop()
                continue
            partner |= {g: image, image: g}
            if len(choices) == self.size:
                return {g: partner[g] - self.size for g in order}
            choices.append(iter(alike[colours[order[len(choices)]]]))
        return None

    def _colours(self) -> list[int]:
        """Classes that every isomorphism keeps, at every parameter value of the case."""
        entries = [*self.masses.values(), *(x for links in self.links for x in links.values())]
        fixed = not any(map(scalars.parameters, entries))
        colours = unifilar.numbered(fixed and self.masses.get(g) for g in range(2 * self.size))
        while True:
            neighbours = (
                Counter((kind, colours[h], fixed and x) for (kind, h), x in links.items())
                for links in self.links
            )
            finer = unifilar.numbered(zip(colours, (frozenset(n.items()) for n in neighbours)))
            if finer == colours:
                return colours
            colours = finer

    def _order(self) -> list[int]:
        """The first machine's states, each after a neighbour if it has one before it."""
        order: dict[int, None] = {}
        pending = list(reversed(range(self.size)))
        while pending:
            if (g := pending.pop()) not in order:
                order[g] = None
                pending += (h for _, h in self.links[g])
        return list(order)

    def _fits(self, g: int, h: int, partner: dict[int, int], budget: Budget) -> bool:
        budget.spend(1)
        links = self.links[g].items()
        left = {(kind, partner.get(n, h)): x for (kind, n), x in links if n in partner or n == g}
        right = {key: x for key, x in self.links[h].items() if key[1] in partner or key[1] == h}
        if left.keys() != right.keys() or (g in self.masses) != (h in self.masses):
            return False
        pairs = [(x, right[key]) for key, x in left.items()]
        pairs += [(self.masses[g], self.masses[h])] if g in self.masses else []
        return not ledger.any_nonzero(x - y for x, y in pairs)
