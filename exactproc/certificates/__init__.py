"""Certificates for `exactproc.checker`. See docs/reference/certificates.md.

The code that builds them, and with it the checker, is loaded when the first one is asked for.
"""

import json
from collections.abc import Iterable
from pathlib import Path

from exactproc.algebra.values import Value
from exactproc.algebra.verdicts import Verdict
from exactproc.certificates.bundles import Data, bundled
from exactproc.models.model import Model

__all__ = ["bundled", "of_comparison", "of_model", "of_value", "write"]


def of_comparison(a: Model, b: Model) -> Data | None:
    """A certificate of where two models generate the same process, and where they do not.

    Parameters
    ----------
    a, b : HMM or OOM

    Returns
    -------
    dict or None
        JSON data for `exactproc.checker.check`, or None if the checker cannot confirm the result.

    Examples
    --------
    >>> import exactproc as xp
    >>> from exactproc.checker import check
    >>> check(of_comparison(xp.catalog.even(), xp.catalog.fair_coin())).count("differ on the word")
    1
    """
    from exactproc.certificates import results

    return results.of_comparison(a, b)


def of_value(value: Value) -> Data | None:
    """A certificate that a computed value equals its closed form, in every case.

    Parameters
    ----------
    value : Value
        A result such as `entropy_rate(m)`, or arithmetic on such results.

    Returns
    -------
    dict or None
        JSON data for `exactproc.checker.check`, or None if the checker cannot derive the value.

    Examples
    --------
    >>> import exactproc as xp
    >>> from exactproc.checker import check
    >>> check(of_value(xp.dimension(xp.catalog.fair_coin()))).splitlines()[-2]
    'dimension(model 1) == 1'
    """
    from exactproc.certificates import results

    return results.of_value(value)


def of_model(model: Model, names: Iterable[str] | None = None) -> dict[str, Data]:
    """The certificates that a model has.

    Parameters
    ----------
    model : HMM or OOM
    names : iterable of str, optional
        The results that are wanted, such as "dimension". All, unless given.

    Returns
    -------
    dict
        Each certificate under the name of its result. A result that has none is left out.

    Examples
    --------
    >>> from exactproc import HMM
    >>> from exactproc.checker import check
    >>> coin = HMM([("A", "A", 0, "1/2"), ("A", "A", 1, "1/2")], initial="A")
    >>> check(of_model(coin)["entropy_rate"]).splitlines()[-1]
    'entropy_rate(model 1) == (-1) * log(1/2) [log = ln, 0 log 0 = 0]'
    """
    from exactproc.certificates import results

    return results.of_model(model, names)


def write(certificate: Data, path: str | Path) -> None:
    """Saves a certificate as JSON."""
    Path(path).write_text(json.dumps(certificate, ensure_ascii=False) + "\n", encoding="utf-8")


def of_verdict(verdict: Verdict) -> Data | None:
    """What `verdict.certificate` gives."""
    if verdict.origin is None or verdict.origin.kind not in _KINDS:
        return None
    from exactproc.certificates import verdicts

    return verdicts.of_verdict(verdict)


_KINDS = (
    *("prove", "monotone", "equivalent", "is_invariant", "is_unifilar", "is_state_observable"),
    *("constant_future", "constant_uncertainty", "not"),
    *("is_sufficient", "is_strongly_predictive", "is_predictive"),
)
