"""Derive the series of the quantile functions, and print them as quantile_series.h.

    python derive_quantile_series.py | clang-format > quantile_series.h      (needs mpmath)

Every digit decides users' bits, so the output must not change.
"""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import factorial

import mpmath as mp
from mpmath import mpf

mp.mp.dps = 40

# A polynomial in x and y is a row of coefficients for each power of y. Lowest powers come first.
Rows = list[list[mpf]]
Range = tuple[mpf, mpf]


# ---- Fitting by Chebyshev interpolation ----


def chebyshev_polynomials(count: int, span: Range) -> list[list[mpf]]:
    """The first Chebyshev polynomials on a range, each as its coefficients."""
    slope = 2 / (span[1] - span[0])
    shift = -1 - slope * span[0]
    found = [[mpf(1)], [shift, slope]]
    while len(found) < count:
        terms = zip([*found[-1], 0], [0, *found[-1]], [*found[-2], 0, 0], strict=True)
        found.append([2 * (shift * same + slope * lower) - older for same, lower, older in terms])
    return found[:count]


def angles(count: int) -> list[mpf]:
    return [mp.pi * (k + mpf(1) / 2) / count for k in range(count)]


def nodes(count: int, span: Range) -> list[mpf]:
    return [span[0] + (span[1] - span[0]) * (1 + mp.cos(angle)) / 2 for angle in angles(count)]


def cosine_transform(samples: list[mpf]) -> list[mpf]:
    count = len(samples)
    return [
        mp.fdot(samples, [mp.cos(k * angle) for angle in angles(count)]) * (2 if k else 1) / count
        for k in range(count)
    ]


def fit_surface(
    target: Callable[[mpf, mpf], mpf],
    spans: tuple[Range, Range],
    counts: tuple[int, int],
    negligible: float,
) -> Rows:
    """Interpolates target(x, y) on a grid, and drops the Chebyshev terms that are negligible."""
    xs, ys = map(nodes, counts, spans)
    in_x, in_y = map(chebyshev_polynomials, counts, spans)
    along_y = [cosine_transform([target(x, y) for y in ys]) for x in xs]
    sums: dict[int, dict[int, mpf]] = defaultdict(lambda: defaultdict(mpf))
    for j, column in enumerate(zip(*along_y, strict=True)):
        for i, weight in enumerate(cosine_transform(list(column))):
            if abs(weight) > negligible:
                for y_power, y_part in enumerate(in_y[j]):
                    for x_power, x_part in enumerate(in_x[i]):
                        sums[y_power][x_power] += weight * x_part * y_part
    return [list(row.values()) for row in sums.values()]


def fit_curve(target: Callable[[mpf], mpf], span: Range, count: int) -> Rows:
    return fit_surface(lambda x, _: target(x), (span, (mpf(0), mpf(1))), (count, 1), 0)


# ---- The gamma distribution ----


def gamma_quantile(a: mpf, tail: mpf, is_upper: bool, x: mpf) -> mpf:
    """Newton's method on ln(tail) against ln x. That is concave, so any start `x` will do."""
    while True:
        density = mp.exp(a * mp.log(x) - x - mp.loggamma(a))
        if is_upper:
            fraction = mpf(0)
            for k in range(300, 0, -1):
                fraction = k * (a - k) / (x + 2 * k + 1 - a + fraction)
            ratio = 1 / (x + 1 - a + fraction)
        else:
            ratio = mp.hyp1f1(1, a + 1, x, maxterms=10**6) / a
        step = mp.log(tail / (ratio * density)) * ratio
        x *= mp.exp(-step if is_upper else step)
        if abs(step) < 1e-16:
            return x


@cache
def gamma_limit(s: mpf) -> mpf:
    """The limit of x / a as the shape a grows. It solves y - 1 - ln y = s^2 / 2."""
    return -mp.lambertw(-mp.exp(-1 - s * s / 2), 0 if s < 0 else -1).real


def gamma_correction(s: mpf, t: mpf) -> mpf:
    a = 1 / t
    limit = a * gamma_limit(s)
    # Where the continued fraction for the upper tail is slow, the lower tail serves.
    is_upper = s * mp.sqrt(a) > 4
    tail = mp.ncdf((-s if is_upper else s) * mp.sqrt(a))
    return gamma_quantile(a, tail, is_upper, limit) - limit


def gamma_guess(r: mpf, p: mpf) -> mpf:
    a = 16 * p / (1 - p)
    z = (5 * r / (1 - r)) ** 2
    log_u = a * mp.log(-mp.expm1(-z))
    is_upper = z > 8
    return gamma_quantile(a, -mp.expm1(log_u) if is_upper else mp.exp(log_u), is_upper, z) / z


# ---- The Cornish-Fisher series of the binomial distribution ----

ORDER = 4

# Maps the powers of (e, w, d, h) to a coefficient. Here e is 1 / sigma, w is the normal quantile,
# d is 1 - 2 p and h is p (1 - p). Powers of e above ORDER are dropped, and d^2 becomes 1 - 4 h.
Series = dict[tuple[int, ...], Fraction]
E, W, D, H = range(4)


def term(coefficient: int | Fraction = 1, e: int = 0, w: int = 0, d: int = 0, h: int = 0) -> Series:
    if d > 1:
        return total(term(coefficient, e, w, d - 2, h), term(-4 * coefficient, e, w, d - 2, h + 1))
    return {(e, w, d, h): Fraction(coefficient)} if e <= ORDER else {}


def total(*parts: Series) -> Series:
    sums: Series = defaultdict(Fraction)
    for part in parts:
        for powers, coefficient in part.items():
            sums[powers] += coefficient
    return {powers: coefficient for powers, coefficient in sums.items() if coefficient}


def product(a: Series, b: Series) -> Series:
    return total(
        *(
            term(x * y, *map(sum, zip(i, j, strict=True)))
            for i, x in a.items()
            for j, y in b.items()
        )
    )


def derivative(series: Series, variable: int) -> Series:
    return total(
        *(
            term(c * powers[variable], *(n - (k == variable) for k, n in enumerate(powers)))
            for powers, c in series.items()
            if powers[variable]
        )
    )


def taylor(derivatives: list[Series], x: Series) -> Series:
    result, power = derivatives[0], term()
    for k, each in enumerate(derivatives[1:], 1):
        power = product(power, product(x, term(Fraction(1, k))))
        result = total(result, product(each, power))
    return result


def through_density(series: Series) -> Series:
    """The derivative in w of the series times the normal density, over that density."""
    return total(derivative(series, W), product(series, term(-1, w=1)))


def cornish_fisher() -> Series:
    """Returns (quantile - mean) / sigma - w, for a smooth variable that rounds to the count.

    That variable's cumulants are the count's, less those of a uniform error of rounding. They give
    Edgeworth's series for its distribution function, which is then inverted by iteration.
    """
    of_rounding = {2: Fraction(1, 12), 4: Fraction(-1, 120)}
    cumulant, exponent = term(), term(-of_rounding[2] / 2, e=2, w=2)
    for order in range(3, ORDER + 3):
        # Each cumulant of one trial is h times the derivative in p of the one before. They are
        # kept divided by h.
        in_p = total(
            product(derivative(cumulant, D), term(-2)), product(derivative(cumulant, H), term(d=1))
        )
        cumulant = total(product(cumulant, term(d=1)), product(in_p, term(h=1)))
        standard = total(
            product(cumulant, term(e=order - 2)), term(-of_rounding.get(order, 0), e=order)
        )
        exponent = total(exponent, product(standard, term(Fraction(1, factorial(order)), w=order)))

    # In the exponential, w^n stands for the n-th derivative of the normal distribution function,
    # with the sign (-1)^n. `excess` is the distribution function less the normal's, over the
    # density.
    signed = [term(-1)]
    for _ in range(3 * ORDER):
        signed.append(product(through_density(signed[-1]), term(-1)))
    exponential = taylor([{}, *[term()] * ORDER], exponent)
    excess = total(
        *(product(term(c, e, 0, d, h), signed[w - 1]) for (e, w, d, h), c in exponential.items())
    )

    derivatives = [excess, total(term(), through_density(excess))]
    while len(derivatives) <= ORDER:
        derivatives.append(through_density(derivatives[-1]))
    shift: Series = {}
    for _ in range(ORDER):
        shift = total(shift, product(taylor(derivatives, shift), term(-1)))
    return shift


def count_term(series: Series, order: int) -> Rows:
    """The term in e^order as a polynomial in w^2 and h, less a factor d if it is odd, or else w."""
    found = {(w // 2, h): c for (e, w, _, h), c in series.items() if e == order}
    columns, rows = (max(powers) + 1 for powers in zip(*found, strict=True))
    exact = [[found.get((i, j), Fraction(0)) for i in range(columns)] for j in range(rows)]
    return [[mpf(c.numerator) / c.denominator for c in row] for row in exact]


# ---- Printing ----


def print_function(name: str, meaning: str, rows: Rows) -> None:
    print()
    for power, row in enumerate(rows):
        print(f"RG_COEFFICIENTS(rg_{name}_{power}, {', '.join(float(c).hex() for c in row)});")
    print(f"\n// {meaning}")
    print(f"RG_INLINE rg_f64 rg_{name}(rg_f64 x{', rg_f64 y' * (len(rows) > 1)}) {{")
    *lower, highest = (f"RG_POLYNOMIAL(rg_{name}_{power}, x)" for power in range(len(rows)))
    if lower:
        print(f"rg_f64 sum = {highest};")
        print("\n".join(f"sum = rg_fma(sum, y, {row});" for row in reversed(lower)))
    print(f"return {'sum' if lower else highest};\n}}")


def main() -> None:
    print("// Written by derive_quantile_series.py. These are the bits of the quantile functions.")
    print('#pragma once\n\n#include "polynomial.h"')
    zero, half_log_2, wide = mpf(0), mpf("0.3467"), mpf("1.25")
    print_function(
        "exp_series",
        "(e^x - 1 - x) / x^2, for |x| up to ln(2) / 2.",
        fit_curve(lambda x: (mp.expm1(x) - x) / x**2, (-half_log_2, half_log_2), 10),
    )
    print_function(
        "inverse_factorial_series",
        "1 / Gamma(1 + x), for x from 0 to 1.",
        fit_curve(lambda x: mp.rgamma(1 + x), (zero, mpf(1)), 15),
    )
    print_function(
        "stirling_series",
        "a times the error of Stirling's formula for ln Gamma(a), where x = 1 / a^2 and a >= 10.",
        [[mp.bernoulli(n) / (n * (n - 1)) for n in range(2, 14, 2)]],
    )
    series = cornish_fisher()
    for order in range(1, ORDER + 1):
        rows = count_term(series, order)
        meaning = f"Term {order} of the Cornish-Fisher series, where x = w^2"
        print_function(f"poisson_term_{order}", f"{meaning}.", rows[:1])
        if len(rows) > 1:
            print_function(f"binomial_term_{order}", f"{meaning} and y = p (1 - p).", rows)
    print_function(
        "gamma_limit",
        "(L - 1) / x, where L - 1 - ln L = x^2 / 2, and |x| <= 1.25.",
        fit_curve(lambda s: (gamma_limit(s) - 1) / s, (-wide, wide), 18),
    )
    print_function(
        "gamma_correction",
        "The gamma quantile less a L, where x = w / sqrt(a) and y = 1 / a <= 1/8.",
        fit_surface(gamma_correction, ((-wide, wide), (zero, mpf(1) / 8)), (22, 10), 4e-14),
    )
    print_function(
        "gamma_guess_ratio",
        "Roughly the gamma quantile over z, where x = sqrt(z) / (sqrt(z) + 5), y = a / (a + 16), "
        "u = (1 - e^-z)^a, z <= 47 and a <= 8.",
        fit_surface(gamma_guess, ((zero, mpf("0.58")), (zero, mpf(1) / 3)), (12, 8), 3e-4),
    )


if __name__ == "__main__":
    main()
