"""Fills in the templates. HTML escapes every value."""

import functools

import jinja2

from fftrig import __version__, console, units


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@functools.cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("fftrig"),
        autoescape=jinja2.select_autoescape(["html.j2"]),
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.do"],
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    spellings = (
        *(units.duration, units.figure, units.factor),
        *(units.percent, units.percent_change, units.counted, units.share_of),
        console.abridged,
    )
    environment.filters.update({spell.__name__: spell for spell in spellings})
    environment.globals.update(version=__version__, missing=units.MISSING)
    return environment
