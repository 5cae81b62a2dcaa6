"""Advice for a user who gives one of NumPy's or SciPy's keywords in place of ours."""

from collections.abc import Iterable

from . import _native as native

# For each of their keywords, what to give instead. The distribution "" stands for any.
_ADVICE = {
    "size": {"gamma": "give shape. What NumPy calls shape is alpha here", "": "give shape"},
    "dtype": {"": "give type"},
    "random_state": {"": "give seed"},
    "rng": {"": "give seed"},
    "loc": {
        "normal": "give mean",
        "truncated-normal": "give mean",
        "uniform": "give low",
        "": "add it to the values, since only the normal has a shift, which is mean",
    },
    "scale": {
        "normal": "give stddev",
        "truncated-normal": "give stddev",
        "exponential": "give mean",
        "uniform": "give high, which is low + scale",
        "lognormal": "give mu, which is log(scale)",
    },
    "lam": {"": "give mean"},
    "mu": {"poisson": "give mean", "normal": "give mean"},
    "mean": {"lognormal": "give mu"},
    "sigma": {"normal": "give stddev"},
    "s": {"lognormal": "give sigma"},
    "df": {"": "give dof"},
    "n": {"binomial": "give trials", "": "give count or shape"},
    "p": {"categorical": "give weights", "": "give probability"},
    "a": {"gamma": "give alpha", "beta": "give alpha", "weibull": "give alpha"},
    "b": {"beta": "give beta"},
    "c": {"weibull": "give alpha"},
    "low": {"integer": "give min"},
    "high": {"integer": "give max, which is included"},
}


def check(keywords: Iterable[str], distribution: str) -> None:
    """Refuses a keyword that no recipe has, or that means something else to NumPy or SciPy."""
    for name in keywords:
        choices = _ADVICE.get(name, {})
        advice = choices.get(distribution, choices.get(""))
        # The library has its own message for substream.
        if name not in native.FIELDS and name != "substream":
            raise TypeError(f"a recipe has no keyword {name!r}{f': {advice}' if advice else ''}")
        if advice:
            raise ValueError(f"{name} does not apply to {distribution}: {advice}")
