import pytest
from flint import arb

from exactproc.algebra.reals import balls


@pytest.mark.parametrize("top", [1e-30, 0.01, 0.3, 0.5, 1, 2, 40])
def test_information_of_a_ball_that_reaches_zero(top):
    ball = balls.information(arb(0, top))
    points = [arb(top) * k / 20 for k in range(1, 20)]
    assert ball.contains(0) and all(ball.contains(-x * x.log()) for x in points)


def test_entropy_is_homogeneous():
    assert balls.entropy([arb(3), arb(3), arb(0)]).overlaps(6 * arb(2).log())


def test_magnitude_and_accuracy():
    assert [balls.magnitude(arb(x)) for x in (0.75, -3, 5)] == [0, 2, 3]
    assert balls.accuracy(arb(1, 0.75 * 2**-11)) == 10
    assert balls.accuracy(arb("nan")) < 0 < balls.accuracy(arb(1))


def test_meet_keeps_digits_beyond_the_working_precision():
    with balls.precision(300):
        sharp = arb(2).sqrt()
    assert balls.accuracy(balls.meet(arb(1, 1), sharp)) > 290
    assert balls.meet(sharp, arb("nan")) is sharp


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("near", [3.25, 1e-40, 0])
def test_a_vast_interval_keeps_its_near_end(sign, near):
    ends = sorted([arb(sign * near), arb(sign * 1e30)])
    wide = balls.meet(balls.between(*ends), balls.between(arb(-1e40), arb(1e40)))
    assert all(map(wide.contains, ends))
    assert float(wide.lower() if sign > 0 else -wide.upper()) == pytest.approx(near)
