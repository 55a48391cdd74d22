"""Ctrl-C reaches the caller, also while z3 works, and leaves nothing behind."""

import os
import signal
import threading

import pytest
import z3

import exactproc as xp
from exactproc.algebra import ledger
from exactproc.algebra.exact import scalars
from exactproc.algebra.geometry import nlsat
from exactproc.algebra.matrices import subspaces
from exactproc.theory.futures import Futures


@pytest.mark.skipif(os.name != "posix", reason="sends itself a signal")
def test_an_interrupted_proof_is_not_remembered(monkeypatch):
    check, answers, finished = z3.Solver.check, [], threading.Event()

    def interrupted(solver):
        """Makes the problem far too hard, and presses Ctrl-C once z3 is at work."""
        xs = z3.Reals("a b c d e f", solver.ctx)
        for k in range(6):
            terms = [(i + k + 1) * x**5 * xs[i - k - 1] ** 2 for i, x in enumerate(xs)]
            solver.add(z3.Sum(terms) == k + z3.Product(xs))
        threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT)).start()
        answers.append(check(solver))
        finished.set()
        return answers[-1]

    question = "u^2 + v^2 + w^2 + 1/977", ">", "u*v + v*w + w*u"
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(z3.Solver, "check", interrupted)
        xp.prove(*question)
    assert finished.wait(10) and answers == [z3.unknown]
    assert xp.prove(*question).status == "proved"


def test_the_solver_returns_the_right_one_of_several_roots():
    for sign in "<>":
        (cell,) = xp.region(f"u^2 + v^2 = 4, u^3*v = 1, u {sign} 0, u^2 > 1").cells
        assert {name: xp.value(x) for name, x in nlsat.witness(cell).items()} in xp.Region([cell])


def test_notes_that_were_interrupted_are_whole_when_read_again(monkeypatch):
    model = xp.HMM("A A 0 p; A B 1 1 - p; B A 0 1/3; B B 1 2/3")
    with ledger.listening(model.region) as run:
        keys = Futures(model.general).distinct()
        for state in (0, 1):
            keys.number({state: scalars.ONE})

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(subspaces.Orbit, "__call__", interrupt)
        list(ledger.groups(run.notes))
    ((gap, *_),) = ledger.groups(run.notes)
    assert scalars.zeros(gap) == [scalars.ONE / 3]
