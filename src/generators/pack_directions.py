"""Prints sobol_directions.inc, from the copy of Joe and Kuo's numbers that SciPy holds."""

import base64
from collections import Counter
from importlib.resources import files

import numpy as np


def main() -> None:
    with (files("scipy.stats") / "_sobol_direction_numbers.npz").open("rb") as file:
        numbers = dict(np.load(file))
    polynomials = numbers["poly"][1:].tolist()
    bits = []
    for polynomial, initial in zip(polynomials, numbers["vinit"][1:].tolist(), strict=True):
        bits.append(f"{polynomial:b}"[1:-1])
        bits += [f"{initial[k]:0{k + 1}b}"[:-1] for k in range(polynomial.bit_length() - 1)]
    joined = "".join(bits)
    joined += "0" * (-len(joined) % 24)
    text = base64.b64encode(int(joined, 2).to_bytes(len(joined) // 8, "big")).decode()
    degrees = Counter(polynomial.bit_length() - 1 for polynomial in polynomials)
    print(
        "// Frances Kuo and Stephen Joe's direction numbers (see NOTICE), from pack_directions.py."
    )
    print("static const uint16_t of_degree[] = {")
    print(f"    {', '.join(str(degrees[k]) for k in range(max(degrees) + 1))}}};")
    print("static const char packed[] =")
    print("\n".join(f'"{text[k : k + 96]}"' for k in range(0, len(text), 96)) + ";")


if __name__ == "__main__":
    main()
