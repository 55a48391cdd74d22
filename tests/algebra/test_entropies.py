"""The collected form of a large model's entropy rate is the sum that it stands for."""

from random import Random

import pytest

import exactproc as xp
from exactproc.algebra import entropies
from exactproc.algebra.reals import forms


@pytest.mark.parametrize("seed", range(3))
def test_counts_are_collected(monkeypatch, seed):
    monkeypatch.setattr(entropies, "MANY", 0)
    random = Random(seed)
    edges = [(g, h, h, random.randint(1, 6)) for g in range(7) for h in range(7) if g or h == 1]
    model = xp.HMM(edges, normalize=True)
    law, rate = xp.invariant_distribution(model), xp.entropy_rate(model)
    assert len(forms.terms(rate.constant())) <= 12
    assert rate == sum(-law[g] * x * xp.log(x) for g, _, _, x in model.edges)
