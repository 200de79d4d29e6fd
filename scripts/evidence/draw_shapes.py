"""Prints a suite of seeded random transforms, to show how sizes outside the suites fare."""

import argparse
import math
import random

INPUT_BYTES = 512 << 20
MOST_POINTS = 1 << 22
SMALL_PRIMES = (2, 3, 5, 7, 11, 13)


def is_smooth(n: int, primes: tuple[int, ...] = SMALL_PRIMES) -> bool:
    for prime in primes:
        while n % prime == 0:
            n //= prime
    return n == 1


def smooth_below(length: int, primes: tuple[int, ...] = SMALL_PRIMES) -> int:
    """Stepping down keeps the sizes log-uniform; redrawing would favour small ones."""
    return next(n for n in range(length, 0, -1) if is_smooth(n, primes))


def log_uniform(rng: random.Random, low: float, high: float) -> int:
    return round(math.exp(rng.uniform(math.log(low), math.log(high))))


def draw_lengths(rng: random.Random, dim: int, most_points: int, smooth: bool) -> list[int]:
    while True:
        lengths = [log_uniform(rng, 2, most_points ** (1 / dim)) for _ in range(dim)]
        if smooth:
            return [smooth_below(length) for length in lengths]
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


def draw_application_line(rng: random.Random, number: int) -> str:
    """From 0.25 to 256 MiB. Half are real, and two thirds have two or three axes.

    Applications choose their grids, so nine in ten have even lengths with factors up to 7.
    """
    dim, domain = 1 + number % 3, "rc"[number // 3 % 2]
    precision, direction, placement = rng.choice("ssd"), rng.choice("fb"), rng.choice("ooi")
    point_bytes = (4 if precision == "s" else 8) * (1 if domain == "r" else 2)
    chosen = rng.random() < 0.9
    while True:
        points = log_uniform(rng, 1 << 18, 256 << 20) // point_bytes
        is_batched = rng.random() < (0.8, 0.6, 0.25)[dim - 1]
        each = (
            log_uniform(rng, min((64, 1024, 4096)[dim - 1], points), points)
            if is_batched
            else points
        )
        lengths = [round(each ** (1 / dim) * rng.uniform(0.7, 1.4)) for _ in range(dim)]
        if chosen:
            lengths = [2 * smooth_below(length // 2, (2, 3, 5, 7)) for length in lengths]
        batch = max(points // math.prod(lengths), 1)
        if 1 << 18 <= batch * math.prod(lengths) * point_bytes <= 256 << 20:
            shape = "x".join(map(str, lengths))
            return f"{dim}d {precision}{domain}{direction}{placement}{shape}*{batch}"


def draw_prime_line(rng: random.Random, number: int, m: int = 1) -> str:
    """Up to ten million points, with a prime factor that no chip holds. Each type has its turn."""
    kind = ("scf", "srf", "srb", "dcf", "drf", "drb")[number % 6]
    length = 1
    while is_smooth(length, tuple(range(2, 20_000))):
        length = log_uniform(rng, 30_000, 10_000_000 if m == 1 else MOST_POINTS // m)
    point_bytes = (4 if kind[0] == "s" else 8) * (1 if kind[1] == "r" else 2)
    shape = f"{m}.{length}" if m > 1 else length
    return f"{kind} {kind}{rng.choice('io')}{shape}*{INPUT_BYTES // (m * length * point_bytes)}"


def draw_interleaved_prime_line(rng: random.Random, number: int) -> str:
    return draw_prime_line(rng, number, log_uniform(rng, 2, 64))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=100)
    drawers = {
        "panel": draw_line,
        "apps": draw_application_line,
        "primes": draw_prime_line,
        "interleaved-primes": draw_interleaved_prime_line,
    }
    parser.add_argument("--like", choices=drawers, default="panel")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    for number in range(args.count):
        print(drawers[args.like](rng, number))


if __name__ == "__main__":
    main()
