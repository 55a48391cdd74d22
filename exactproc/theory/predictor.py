"""A small unifilar model that predicts a process nearly as well as its causal states do."""

from exactproc import guards, progress
from exactproc.errors import InputError
from exactproc.models.hmm import HMM
from exactproc.models.machine import Machine
from exactproc.models.model import Model
from exactproc.theory import generators, invariant, runs
from exactproc.theory.budget import Budget, is_too_large
from exactproc.theory.causal.kinds import if_finite
from exactproc.theory.components import as_model, components

MOST_EDGES = 200_000


def predictor(model: Model, states: int) -> HMM:
    """A unifilar HMM with at most that many states whose mean loss on the process is small.

    Its states are groups of beliefs, found by a local search that gives the same result each time.
    Its probabilities are rounded to six places, and it allows every word that the process allows.

    Parameters
    ----------
    model
        An HMM or an OOM without parameters. If it is not stationary, its long run is predicted.
    states
        The most states that the predictor may have.

    Returns
    -------
    HMM
        The predictor, with states 0, 1, 2, …. It is the ε-machine if that is found to fit.

    Examples
    --------
    >>> import exactproc as xp
    >>> small = xp.predictor(xp.catalog.mess3("1/20", "17/20"), 12)
    >>> len(small.states), xp.is_unifilar(small).status
    (12, 'proved')
    """
    region = runs.common_region(model)
    most = MOST_EDGES // len(model.alphabet)
    states = guards.whole_number(states, "states", 1, most, "ask for a smaller predictor")
    if model.parameters:
        names = ", ".join(map(str, model.parameters))
        raise InputError(f"a predictor needs numbers, but the model has {names}: use .subs()")
    with progress.Bar("predictor"):
        _, found = generators.structure(lambda m, left: _predictor(m, states, left), model)
    return as_model(found, list(range(found.size)), model, region)


def _predictor(machine: Machine, states: int, budget: Budget) -> Machine:
    if machine.given_initial is not None:
        machine = machine.starting(invariant.long_run(machine))
    (_, first), *others = components(machine, None, budget)
    if not others and (first.is_unifilar or not is_too_large(first.machine, budget.steps)):
        finite = if_finite(first, budget)
        if finite is not None and finite.causal.machine.size <= states:
            return finite.causal.machine
    from exactproc.theory.enclosures.predictors.distilling import distilled

    found = distilled(machine.on(machine.support) if others else first.machine, states)
    return found.starting(invariant.long_run(found)) if found.given_initial else found
