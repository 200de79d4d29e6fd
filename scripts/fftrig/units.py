"""Numbers as people read them. A missing value is a dash."""

MISSING = "–"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return MISSING
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("µs", 1e-6)):
        if seconds >= 0.9995 * size:
            return f"{figure(seconds / size)} {unit}"
    return f"{figure(seconds * 1e9)} ns"


def figure(value: float | None) -> str:
    """Three significant digits, and no exponent for large values."""
    if value is None:
        return MISSING
    return f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def factor(ratio: float | None) -> str:
    if ratio is None:
        return MISSING
    return f"{ratio:.2f}×" if 0.01 <= ratio < 100 else f"{figure(ratio)}×"


def percent_change(ratio: float | None) -> str:
    return MISSING if ratio is None else f"{ratio - 1:+.1%}"


def percent(share: float) -> str:
    """Never rounded to none or all."""
    if not 0.001 <= share <= 0.999:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.0%}" if 0.1 <= share <= 0.99 else f"{share:.1%}"


def share_of(ratio: float | None) -> str:
    """A percentage, so that it is not taken for a speed-up, for which more is better."""
    if ratio is None:
        return MISSING
    return f"{ratio:.0%}" if ratio >= 0.1 else percent(ratio)


def rounded(value: object) -> object:
    """For files: a float keeps six digits, and anything else stays as it is."""
    return float(f"{value:.6g}") if isinstance(value, float) else value


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"
