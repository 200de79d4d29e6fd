"""Prints a suite of seeded random transforms, to show how sizes off the speed panel fare."""

import argparse
import math
import random

INPUT_BYTES = 512 << 20
MOST_POINTS = 1 << 22


def is_smooth(n: int) -> bool:
    for prime in (2, 3, 5, 7, 11, 13):
        while n % prime == 0:
            n //= prime
    return n == 1


def log_uniform(rng: random.Random, low: float, high: float) -> int:
    return round(math.exp(rng.uniform(math.log(low), math.log(high))))


def draw_lengths(rng: random.Random, dim: int, most_points: int, smooth: bool) -> list[int]:
    while True:
        lengths = [log_uniform(rng, 2, most_points ** (1 / dim)) for _ in range(dim)]
        if smooth:
            # Stepping down keeps the sizes log-uniform; redrawing would favour small ones.
            return [next(n for n in range(length, 1, -1) if is_smooth(n)) for length in lengths]
        if not is_smooth(math.prod(lengths)):
            return lengths


def draw_line(rng: random.Random, number: int) -> str:
    smooth = number % 2 == 0
    m = log_uniform(rng, 2, 64) if number % 8 < 2 else 1
    lengths = draw_lengths(rng, rng.randint(1, 3), MOST_POINTS // m, smooth)
    precision, direction, placement = rng.choice("sd"), rng.choice("fb"), rng.choice("io")
    domain = rng.choice("crr")  # Equal shares of c2c, r2c and c2r.
    real_bytes = 4 if precision == "s" else 8
    row_reals = 2 * lengths[0] if domain == "c" else 2 * (lengths[0] // 2 + 1)
    batch = INPUT_BYTES // (real_bytes * m * row_reals * math.prod(lengths[1:]))
    shape = (f"{m}." if m > 1 else "") + "x".join(map(str, lengths))
    family = "smooth" if smooth else "large-prime"
    return f"{family} {precision}{domain}{direction}{placement}{shape}*{batch}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=100)
    args = parser.parse_args()
    rng = random.Random(args.seed)
    for number in range(args.count):
        print(draw_line(rng, number))


if __name__ == "__main__":
    main()
