"""Invented histories."""

import random
from datetime import date, timedelta
from pathlib import Path

from fftrig import gbench
from fftrig.history.machines import default_machine
from fftrig.history.store import open_history, parse_date
from samples import row

DB = Path("history.db")


def add_nights(
    nights,
    levels,
    context=lambda night: {},
    commit="c{:03}".format,
    noise=0.01,
    counters=lambda name, night: {},
    machine="m",
):
    """`levels` maps each benchmark to its true time as a function of the night."""
    with open_history(DB, writing=True, create=True) as history:
        for night in nights:
            rng = random.Random(night)
            rows = [
                row(name, level(night) * rng.lognormvariate(0, noise), **counters(name, night))
                for name, level in levels.items()
            ]
            results = gbench.collect(DB, [gbench.Document(DB, context(night), tuple(rows))])
            day = parse_date(str(date(2026, 1, 1) + timedelta(night)))
            name = machine or default_machine(context(night))
            history.add(results, machine=name, commit=commit(night), date=day)


def step(at, ratio=1.2, until=1000):
    return lambda night: ratio if at <= night < until else 1.0
