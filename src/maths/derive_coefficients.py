"""Derive the approximations of sequence version 1 and print them as approximations.h.

    python derive_coefficients.py | clang-format > approximations.h      (needs mpmath)

Every digit and the order of every operation decide users' bits, so the output must not change.
"""

from collections.abc import Callable
from dataclasses import dataclass

import mpmath as mp
from mpmath import mpf

mp.mp.dps = 90
NODES_PER_COEFFICIENT = 6
REWEIGHTINGS = 12
CHECK_POINTS = 600

# Maps a point to the wanted value there, and to the error in it that costs a relative error of 1.
Target = Callable[[mpf], tuple[mpf, mpf]]


@dataclass(frozen=True)
class Fit:
    name: str
    meaning: str
    bits: int
    target: Target
    low: mpf
    high: mpf
    numerator_terms: int
    denominator_degree: int
    chains: int  # 1, or 2 Horner chains for the even and odd powers, to hide the latency of fma


def log_series(f: mpf) -> tuple[mpf, mpf]:
    return (f - mp.log1p(f)) / f**2, abs(mp.log1p(f)) / f**2


def atanh_series(z: mpf) -> tuple[mpf, mpf]:
    s = mp.sqrt(z)
    return (2 * mp.atanh(s) - 2 * s) / s**3, 2 * mp.atanh(s) / s**3


def normal_centre(a: mpf) -> tuple[mpf, mpf]:
    q = mp.sqrt(mpf(1) / 4 - a)
    ratio = mp.sqrt(2) * mp.erfinv(2 * q) / q
    return (ratio - mp.sqrt(2 * mp.pi)) / q**2, ratio / q**2


def normal_tail(shifted: mpf) -> tuple[mpf, mpf]:
    t = shifted + mpf(5) / 2
    x = mp.sqrt(2) * mp.erfinv(1 - 2 * mp.exp(-(t**2)))
    return mpf(3) / 2 * t - x, x


def rounded(x: mpf, bits: int) -> mpf:
    with mp.workprec(24 if bits == 32 else 53):
        return +x


def nodes(fit: Fit, count: int) -> list[mpf]:
    """Chebyshev nodes, on a logarithmic scale where the singularity is at zero."""
    spread = [(1 - mp.cos(mp.pi * (k + mpf(1) / 2) / count)) / 2 for k in range(count)]
    if fit.low > 0:
        return [fit.low * (fit.high / fit.low) ** s for s in spread]
    return [fit.low + (fit.high - fit.low) * s for s in spread]


def evaluate(coefficients: list[mpf], x: mpf) -> mpf:
    return mp.fsum(c * x**k for k, c in enumerate(coefficients))


def solve(fit: Fit) -> tuple[list[mpf], list[mpf]]:
    """Near-minimax N/D with D(0) = 1: linearised least squares under Lawson's reweighting."""
    terms = fit.numerator_terms
    xs = nodes(fit, NODES_PER_COEFFICIENT * (terms + fit.denominator_degree))
    samples = [(x, *fit.target(x)) for x in xs]
    weights = [mpf(1)] * len(xs)
    numerator, denominator = [mpf(0)], [mpf(1)]
    for iteration in range(REWEIGHTINGS):
        rows, wanted = [], []
        for (x, y, scale), weight in zip(samples, weights, strict=True):
            factor = mp.sqrt(weight) / (scale * evaluate(denominator, x))
            rows.append(
                [factor * x**k for k in range(terms)]
                + [-factor * y * x**k for k in range(1, fit.denominator_degree + 1)]
            )
            wanted.append(factor * y)
        with mp.workdps(200):
            matrix = mp.matrix(rows)
            solution = list(mp.lu_solve(matrix.T * matrix, matrix.T * mp.matrix(wanted)))
        numerator, denominator = solution[:terms], [mpf(1), *solution[terms:]]
        if iteration >= 3:
            weights = [
                weight * abs(evaluate(numerator, x) / evaluate(denominator, x) - y) / scale
                for (x, y, scale), weight in zip(samples, weights, strict=True)
            ]
            largest = max(weights)
            weights = [weight / largest for weight in weights]
    return [rounded(c, fit.bits) for c in numerator], [rounded(c, fit.bits) for c in denominator]


def worst_error(fit: Fit, numerator: list[mpf], denominator: list[mpf]) -> mpf:
    samples = [(x, *fit.target(x)) for x in nodes(fit, CHECK_POINTS)]
    return max(
        abs(evaluate(numerator, x) / evaluate(denominator, x) - y) / scale
        for x, y, scale in samples
    )


def literal(value: mpf, bits: int) -> str:
    mantissa, exponent = float(value).hex().split("p")
    return f"{mantissa.rstrip('0').rstrip('.')}p{exponent}{'f' if bits == 32 else ''}"


def polynomial_code(fit: Fit, name: str, coefficients: list[mpf]) -> list[str]:
    """Statements that leave the polynomial's value in NAME0."""
    lanes, fma = f"rg_f{fit.bits}", "rg_fmaf" if fit.bits == 32 else "rg_fma"
    lines = []
    for power in reversed(range(len(coefficients))):
        chain = f"{name}{power % fit.chains}"
        in_table = f"RG_LIST(rg_{fit.name}_{name})[{power}]"
        constant = f"{lanes}_of({in_table if fit.bits == 64 else literal(coefficients[power], 32)})"
        if power + fit.chains >= len(coefficients):
            lines.append(f"{lanes} {chain} = {constant};")
        else:
            step = f"x{fit.chains}" if fit.chains > 1 else "x"
            lines.append(f"{chain} = {fma}({chain}, {step}, {constant});")
    if fit.chains == 2:
        lines.append(f"{name}0 = {fma}({name}1, x, {name}0);")
    return lines


def table_code(fit: Fit, name: str, coefficients: list[mpf]) -> list[str]:
    """Doubles go in a table, lowest power first. A float fits inside a GPU's instruction."""
    if fit.bits == 32 or len(coefficients) == 1:
        return []
    entries = ", ".join(literal(c, 64) for c in coefficients)
    return [f"RG_COEFFICIENTS(rg_{fit.name}_{name}, {entries});", ""]


def function_code(fit: Fit) -> str:
    numerator, denominator = solve(fit)
    error = float(mp.log(worst_error(fit, numerator, denominator), 2))
    lanes, suffix = f"rg_f{fit.bits}", "f" if fit.bits == 32 else ""
    body = [f"const {lanes} x2 = rg_mul{suffix}(x, x);"] if fit.chains > 1 else []
    body += polynomial_code(fit, "n", numerator)
    if fit.denominator_degree:
        body += [*polynomial_code(fit, "d", denominator), f"return rg_div{suffix}(n0, d0);"]
    else:
        body.append("return n0;")
    return "\n".join(
        [
            *table_code(fit, "n", numerator),
            *table_code(fit, "d", denominator),
            f"// {fit.meaning}",
            f"// On [{float(fit.low):.5g}, {float(fit.high):.5g}]; "
            f"adds a relative error of 2^{error:.1f} to the final result.",
            f"RG_INLINE {lanes} rg_{fit.name}{suffix}({lanes} x) {{",
            *(f"    {line}" for line in body),
            "}",
        ]
    )


def fits() -> list[Fit]:
    log = "(x - ln(1 + x)) / x^2."
    atanh = "(2 atanh(s) - 2 s) / s^3, where x = s^2."
    centre = "(quantile(u) / q - sqrt(2 pi)) / q^2, where q = u - 1/2 and x = u (1 - u)."
    tail = "1.5 t - |quantile(u)|, where t = sqrt(-ln min(u, 1 - u)) and x = t - 2.5."
    third, quarter, edge = mpf("0.33334"), mpf(1) / 4, mpf(2) ** -9
    near, far32, far64 = mpf("-0.003"), mpf("2.29"), mpf("4.22")
    return [
        Fit("atanh_series", atanh, 64, atanh_series, mpf(0), mpf("0.02944"), 7, 0, 1),
        Fit("log_series", log, 32, log_series, -third, third, 9, 0, 1),
        Fit("normal_centre", centre, 64, normal_centre, edge, quarter, 15, 14, 2),
        Fit("normal_centre", centre, 32, normal_centre, edge, quarter, 7, 6, 1),
        Fit("normal_tail", tail, 64, normal_tail, near, far64, 8, 8, 1),
        Fit("normal_tail", tail, 32, normal_tail, near, far32, 4, 2, 1),
    ]


def main() -> None:
    print("// Written by derive_coefficients.py. These are the bits of sequence version 1.")
    print("#pragma once\n")
    print('#include "lanes.h"')
    for fit in fits():
        print()
        print(function_code(fit))


if __name__ == "__main__":
    main()
