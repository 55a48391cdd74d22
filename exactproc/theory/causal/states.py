"""Causal states, the ε-machine and the effect distribution (thesis, sections 3.2.3 and 3.4)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

from exactproc.algebra import cases, ledger, signs
from exactproc.algebra.cases import Cases
from exactproc.algebra.exact import scalars
from exactproc.algebra.exact.scalars import ONE, Point, Rational, Scalar
from exactproc.algebra.matrices.distinct import Distinct
from exactproc.algebra.matrices.linear import Matrix, Vector
from exactproc.algebra.matrices.spans import Word
from exactproc.algebra.outcomes import INFINITY, Unknown
from exactproc.algebra.values import Region, Value
from exactproc.algebra.verdicts import word_text
from exactproc.models.edges import Description
from exactproc.models.hmm import HMM
from exactproc.models.labels import Label
from exactproc.models.machine import Machine, side_by_side
from exactproc.models.model import Model, machine_at
from exactproc.theory import generators, rounding
from exactproc.theory.budget import STEPS, Budget
from exactproc.theory.causal.families import Family, share
from exactproc.theory.causal.kinds import Countable, Finite, Kind, Uncountable, Undecided, classify
from exactproc.theory.components import Component, as_model, components, state_name
from exactproc.theory.equivalence import distinguishing_word
from exactproc.theory.prediction import ProcessLaw

KindName = Literal["finite", "countable", "uncountable", "unknown"]


@dataclass(frozen=True, eq=False, repr=False)
class CausalStates:
    """How many causal states there are at every parameter value in `region`, and why."""

    kind: KindName
    """Countable means countably infinite."""
    evidence: str
    region: Region
    machine: HMM | None = None
    """The ε-machine, if it is finite."""
    families: tuple[Family, ...] = ()
    """If the kind is countable, infinitely many states for each component that has them."""

    @property
    def count(self) -> Value:
        """The number of causal states, which may be infinite or unknown."""
        if self.machine is not None:
            return Value.of(Rational(len(self.machine.states)), self.region)
        return Value.of(Unknown(self.evidence) if self.kind == "unknown" else INFINITY, self.region)

    def __str__(self) -> str:
        size = f" ({self.count})" if self.machine is not None else ""
        scope = f" for {self.region}" if self.region.constrained else ""
        return f"{self.kind}{size}{scope}: {self.evidence}"

    def __repr__(self) -> str:
        return f"<CausalStates {self}>"


class _Machine(NamedTuple):
    """A labelled machine as plain data, which the driver can compare across cases."""

    names: list[Label]
    matrices: Sequence[Matrix]
    initial: Vector | None

    def model(self, source: Model, region: Region) -> HMM:
        return as_model(Machine(self.matrices, self.initial), self.names, source, region)


class _Found(NamedTuple):
    kind: KindName
    evidence: str
    machine: _Machine | None = None
    families: tuple[tuple[Scalar, _Machine, Word, Word, Scalar], ...] = ()


def causal_states(model: Model, *, reverse: bool = False, budget: int = STEPS) -> CausalStates:
    """The causal states in the generic case; `xp.by_cases` gives the others.

    Parameters
    ----------
    model
        A stationary HMM or OOM.
    reverse
        Whether to read the process backwards.
    budget
        The steps that the call may take. When they run out the answer is an enclosure or unknown,
        and a larger budget may improve it.

    Returns
    -------
    CausalStates
        Their `.kind` (finite, countable, uncountable or unknown), its `.evidence` and `.region`,
        and the ε-machine or the infinite families of states.

    Examples
    --------
    >>> import exactproc as xp
    >>> states = causal_states(xp.catalog.example_3_29())
    >>> states.kind, states.region
    ('countable', 0 < ε < 1)
    >>> states.families[0].word(2), states.families[0].total
    ((0, 1, 1), 1)

    References
    ----------
    Löhr (2009), Definition 3.17; Shalizi and Crutchfield (2001).
    """

    def describe(machine: Machine, budget: Budget) -> _Found:
        found = components(machine, model, budget, reverse)
        rounding.require_distinct_pasts(model, reverse)
        return _described([(w, each, classify(each, budget)) for w, each in found], model, budget)

    try:
        driven = generators.driver(describe, model, budget)
        region, found = _generic(*cases.for_generic(driven, Region.of(driven.region)))
    except cases.UndecidedCase as error:
        return CausalStates("unknown", str(error), Region.of(error.region))
    families = tuple(
        Family(
            process.model(model, region),
            Value.of(weight, region),
            model.symbol_labels.spelled(stem),
            model.symbol_labels.spelled(cycle),
            Value.of(total, region),
        )
        for weight, process, stem, cycle, total in found.families
    )
    machine = found.machine and found.machine.model(model, region)
    return CausalStates(found.kind, found.evidence, region, machine, families)


def epsilon_machine(model: Model, *, reverse: bool = False, budget: int = STEPS) -> HMM:
    """The HMM whose states are the causal states, if they are finitely many.

    A state that has the future of one of the model's states keeps its name. Any other is named by
    a word that leads to it.

    Parameters
    ----------
    model
        A stationary HMM or OOM.
    reverse
        Whether to read the process backwards.
    budget
        The steps that the search may take.

    Returns
    -------
    HMM
        The ε-machine in the generic case, which is its `.region`. If none is found, UndecidedError
        is raised.

    Examples
    --------
    >>> import exactproc as xp
    >>> machine = epsilon_machine(xp.catalog.example_2_19())
    >>> len(machine.states), machine.region
    (2, 0 < ε <= 1)

    References
    ----------
    Löhr (2009), Definition 3.24.
    """
    found = causal_states(model, reverse=reverse, budget=budget)
    if found.machine is None:
        raise cases.UndecidedCase(f"no finite ε-machine: the states are {found}", found.region)
    return found.machine


def effect_distribution(model: Model, *, budget: int = STEPS) -> ProcessLaw:
    """The law of the future given the past, if it has finitely many atoms.

    Each future is the ε-machine, started in one causal state.

    Parameters
    ----------
    model
        A stationary HMM or OOM.
    budget
        The steps that the search for the causal states may take.

    Returns
    -------
    ProcessLaw
        A list of (probability, HMM) pairs, one for each causal state.

    Examples
    --------
    >>> import exactproc as xp
    >>> [weight for weight, future in effect_distribution(xp.catalog.even(p="1/2"))]
    [2/3, 1/3]

    References
    ----------
    Löhr (2009), Definition 3.46.
    """
    machine = epsilon_machine(model, budget=budget)
    region, labels = machine.region, (machine.state_labels, model.symbol_labels)
    parts = Description(*labels, machine.general, region).derived_from(model)
    result = ProcessLaw(
        (weight, HMM.of(parts._replace(machine=machine.general.starting({state: ONE}))))
        for state, weight in enumerate(machine.initial.values())
    )
    result.region = region
    return result


def _generic(found: Cases[_Found], whole: Region) -> tuple[Region, _Found]:
    """The general case. A finite machine also covers special cases that only rename its states."""
    general = found[0][1]
    if isinstance(general, Unknown) or general.machine is None:
        return cases.generic(found, whole)
    region = whole
    for part, special in cases.merged(found, whole)[1:]:
        if isinstance(special, Unknown) or special.machine is None:
            region -= part
            continue
        for piece, same in cases.split(partial(_covers, general.machine, special.machine), part):
            if same is not True:
                region -= piece
    return cases.announced(region), general


def _covers(general: _Machine, special: _Machine, point: Point) -> bool:
    """A unifilar machine of the process with no more states than the ε-machine is the ε-machine."""
    if len(general.names) != len(special.names):
        return False
    try:
        law = Machine(general.matrices, general.initial).initial
        matrices, initial = cases.substituted((general.matrices, law), point)
    except ZeroDivisionError:
        return False
    rows = [initial, *(row for matrix in matrices for row in matrix)]
    if any(signs.sign(x) < 0 for row in rows for x in row.values()):
        return False
    positive = [list(map(scalars.sparse, matrix)) for matrix in matrices]
    ours = Machine(positive, scalars.sparse(initial))
    theirs = machine_at(Machine(special.matrices, special.initial), point)
    return distinguishing_word(ours, theirs) is None


def _described(found: list[tuple[Scalar, Component, Kind]], model: Model, budget: Budget) -> _Found:
    """The effects of a mixture are those of its components (Lemma 4.11)."""

    def text(word: Word) -> str:
        return word_text(model.symbol_labels.spelled(word))

    scope = "in one ergodic component, " * (len(found) > 1)
    for _, _, kind in found:
        if isinstance(kind, Uncountable):
            evidence = (
                f"{scope}every possible word has rank {kind.rank} or more, yet {text(kind.word)} "
                "mixes the states, so no causal state has positive probability"
            )
            return _Found("uncountable", evidence)
    for _, _, kind in found:
        if isinstance(kind, Undecided):
            known = "" if kind.reset is None else "at most countable, but "
            return _Found("unknown", scope + known + kind.reason)
    if endless := [
        (w, component, kind) for w, component, kind in found if isinstance(kind, Countable)
    ]:
        first = endless[0][2]
        evidence = (
            f"{scope}nothing before the word {text(first.reset)} matters, and the pasts "
            f"{text(first.stem)}({text(first.cycle)})^k, k = 0, 1, ..., all have different futures"
        )
        families = tuple(
            (w, _plain(component, model), kind.stem, kind.cycle, w * share(component.machine, kind))
            for w, component, kind in endless
        )
        return _Found("countable", evidence, families=families)
    finite = [(w, component, kind) for w, component, kind in found if isinstance(kind, Finite)]
    names = [
        name
        for _, component, kind in finite
        for name in state_names(component, kind, model, budget)
    ]
    if len(finite) == 1:  # the invariant law is unique, and can wait until it is asked for
        machine = _Machine(names, finite[0][2].causal.machine.matrices, None)
    else:
        union = side_by_side([(w, kind.causal.machine) for w, _, kind in finite])
        machine = _Machine(names, union.matrices, union.initial)
    return _Found("finite", "a unifilar machine with different futures generates it", machine)


def _plain(component: Component, model: Model) -> _Machine:
    return _Machine(
        [state_name(model, g) for g in component.origins], component.machine.matrices, None
    )


def state_names(component: Component, finite: Finite, model: Model, budget: Budget) -> list[Label]:
    """Those of an ε-machine: of the model's state with the same future, or else a word."""
    if (orbit := finite.orbit) is None:
        return _plain(finite.causal, model).names
    graph, futures = orbit.graph, orbit.graph.futures
    own = _plain(component.merged(budget), model).names
    seen = Distinct()

    @ledger.generic("a name is only a label")
    def future(belief: Vector) -> int:
        return seen.number(futures.key(belief))

    given = {future({g: ONE}): name for g, name in enumerate(own) if isinstance(model, HMM)}

    def name(belief: int) -> Label:
        if (key := future(graph.belief(belief))) in given:
            return given[key]
        word = orbit.word + graph.word(belief)
        endings = (word[-length:] for length in range(1, len(word) + 1))
        short = next((end for end in endings if future(futures.after(end)) == key), None)
        text = word_text(model.symbol_labels.spelled(short or word))
        return text if short or orbit.state is None else f"{own[orbit.state]}:{text}"

    return [name(belief) for belief in finite.causal.origins]
