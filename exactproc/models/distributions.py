"""Vectors that an algorithm found by cases, as a Value for each label."""

from operator import methodcaller

from exactproc.algebra.cases import Cases
from exactproc.algebra.driver import Driver
from exactproc.algebra.exact import scalars
from exactproc.algebra.matrices.linear import Vector
from exactproc.algebra.outcomes import Origin, Unknown
from exactproc.algebra.values import Region, Value
from exactproc.models.labels import Distribution, Labels


def driven_distribution(labels: Labels, driver: Driver[Vector], origin: Origin) -> Distribution:
    """The vectors that an algorithm gives, as Values that put off what the driver does."""
    (found, unless), region = driver.outline(), Region.of(driver.region)
    if not unless and not any(isinstance(x, Unknown) for _, x in found):
        return distribution(labels, found, region, origin)
    values = (
        Value.driven(
            driver,
            origin.of_entry(label),
            methodcaller("get", i, scalars.ZERO),
        )
        for i, label in enumerate(labels.items)
    )
    return Distribution(labels, values, region)


def distribution(
    labels: Labels, found: Cases[Vector], region: Region, origin: Origin | None = None
) -> Distribution:
    """Vectors by cases, as one Value for each label."""
    if len(found) == 1 and origin is None and not isinstance(only := found[0][1], Unknown):
        shared = [Value.of(scalars.ZERO, region)] * len(labels)  # most entries of a belief
        for i, x in only.items():
            shared[i] = Value.of(x, region)
        return Distribution(labels, shared, region)
    values = (
        Value.by_cases(
            [(part, v if isinstance(v, Unknown) else v.get(i, scalars.ZERO)) for part, v in found],
            region,
            origin and origin.of_entry(label),
        )
        for i, label in enumerate(labels.items)
    )
    return Distribution(labels, values, region)
