"""The look that all plots share, and their export."""

import base64
import io
import itertools
import math
import textwrap
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, FuncFormatter, LogLocator, NullLocator

from fftrig import authorship, files
from fftrig.console import printable, progress

WIDTH = 12.0  # Inches.
_NOTE_LINE, _NOTE_CHARACTERS = 0.17, 180  # A footnote's line, in inches and in characters.
_LEGEND_LINE, _LEGEND_CHARACTERS = 0.22, 135

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes differ as well.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY, INK = "#CC79A7", "#56B4E9", "#6B7280", "#1F2937"
# Five more make up a dozen. Those rely on their shapes for colour-blind readers.
_COLOURS = (
    *(BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, INK),
    *("#999933", "#8C510A", "#882255", "#E7298A", "#6A3DE8"),
)
_MARKERS = "os^DvPX*<p>d"
_LIBRARIES = (
    *("fftrig", "vkfft", "cufft", "fftw", "clfft"),
    *("numpy", "mkl", "ducc0", "scipy", "torch", "cupy"),
)
MOST_NAME_CHARACTERS = 32  # Of a library. Two names may differ in the last one alone.

_STYLE: dict[Any, Any] = {
    "font.size": 10,
    "text.color": INK,
    "text.parse_math": False,  # Names may hold dollar signs.
    "axes.edgecolor": "#9CA3AF",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E5E7EB",
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 5,
    "svg.fonttype": "none",
    "svg.hashsalt": "fftrig",  # The same data gives the same file.
}
_METADATA: dict[str, dict[str, str | None]] = {
    "svg": {"Creator": authorship.PLOT_CREATOR, "Date": None},
    "pdf": {"Creator": authorship.PLOT_CREATOR, "CreationDate": None},
    "png": {"Software": authorship.PLOT_CREATOR},
}


@dataclass(frozen=True)
class Chart:
    """A plot as the contents of its files."""

    images: Mapping[str, bytes]

    @property
    def data_url(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.images["svg"]).decode()


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # Names may be in any script.
        yield


def render(draw: Callable[[], Figure | None], formats: Sequence[str]) -> Chart | None:
    """Calls `draw`, which returns None if it has nothing to show. SVG is always made."""
    with _styled():
        if (figure := draw()) is None:
            return None
        images = {}
        for name in dict.fromkeys(["svg", *formats]):
            image = io.BytesIO()
            figure.savefig(image, format=name, dpi=130, metadata=_METADATA[name])
            images[name] = image.getvalue()
    return Chart(images)


def save(charts: Mapping[str, Chart | None], folder: Path) -> None:
    """Also removes what an earlier report left under these names, so that nothing stale stays."""
    for name, chart in charts.items():
        for extension in authorship.PLOT_FORMATS:
            path = folder / f"{name}.{extension}"
            if not chart or extension not in chart.images:
                if authorship.is_ours(path):
                    path.unlink(missing_ok=True)
            elif obstacle := authorship.obstacle(folder, [path.name]):
                progress(f"warning: {obstacle}")
            else:
                files.write_atomically(path, chart.images[extension])


def series_style(index: int, *, leads: bool | None = None) -> dict[str, Any]:
    """The leading series, by default the first, is drawn filled and on top."""
    leads = index == 0 if leads is None else leads
    lap, place = divmod(index, len(_COLOURS))
    return {
        "color": _COLOURS[place],
        "marker": _MARKERS[(place + lap) % len(_MARKERS)],
        "markerfacecolor": _COLOURS[place] if leads else "none",
        "markeredgewidth": 1.2,
        "zorder": 4 if leads else 3,
    }


def library_style(library: str, race: Iterable[str], baseline: str) -> dict[str, Any]:
    """A shipped library looks the same in every race. Others take the looks that are left.

    They do so by name and from the far end, so that the order of the race changes nothing, and
    another shipped library seldom does.
    """
    names = {*race, library}
    places = {name: index for index, name in enumerate(_LIBRARIES) if name in names}
    free = [index for index in reversed(range(len(_COLOURS))) if index not in places.values()]
    others = sorted(names - places.keys())
    places |= zip(others, itertools.chain(free, itertools.count(len(_COLOURS))), strict=False)
    style = series_style(places[library], leads=library == baseline)
    return {**style, "label": library_label(library)}


def library_label(library: str) -> str:
    return label(library, MOST_NAME_CHARACTERS + 1)  # One for the space before an underscore.


def panels(
    title: str,
    count: int,
    *,
    columns: int,
    height: float = 3.0,
    below: float = 0.7,
    left: float = 0.95,
    gap: float = 1.0,
    notes: Sequence[str] = (),
) -> tuple[Figure, list[Axes]]:
    """A titled grid of panels, each `height` inches high with `below` inches for its labels.

    The margins are fixed because a layout engine would take longer than the drawing.
    """
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    lines = [line for note in notes for line in textwrap.wrap(printable(note), _NOTE_CHARACTERS)]
    head, above, foot = 0.5, 0.4, _NOTE_LINE * len(lines)
    total = head + rows * (above + height + below) + foot
    width = (WIDTH - left - 0.25 - gap * (columns - 1)) / columns
    figure = Figure(figsize=(WIDTH, total))
    figure.text(0.15 / WIDTH, 1 - 0.32 / total, label(title, 115), size=12, weight="bold")
    for index, line in enumerate(reversed(lines)):
        figure.text(0.15 / WIDTH, (0.07 + _NOTE_LINE * index) / total, line, size=8.5, color=GREY)

    def panel(row: int, column: int) -> Axes:
        x = left + column * (width + gap)
        y = foot + below + (rows - 1 - row) * (above + height + below)
        return figure.add_axes((x / WIDTH, y / total, width / WIDTH, height / total))

    return figure, [panel(*divmod(index, columns)) for index in range(count)]


def add_legend(figure: Figure) -> None:
    """One legend for all panels. If it does not fit beside the title, it gets lines below it."""
    entries = {line.get_label(): line for axes in figure.axes for line in axes.get_lines()}
    shown = {str(name): line for name, line in entries.items() if not str(name).startswith("_")}
    widths = [len(name) + 5 for name in shown]
    is_beside = 1.25 * len(figure.texts[0].get_text()) + sum(widths) < _LEGEND_CHARACTERS
    columns = max(len(shown), 1)
    while columns > 1 and sum(sorted(widths)[-columns:]) > _LEGEND_CHARACTERS:
        columns -= 1
    if not is_beside:
        _add_headroom(figure, _LEGEND_LINE * math.ceil(len(shown) / columns))
    figure.legend(
        list(shown.values()),
        list(shown),
        loc="upper right",
        bbox_to_anchor=(1, 1 - (0.08 if is_beside else 0.36) / figure.get_figheight()),
        ncols=columns,
        borderaxespad=0.2,
        handletextpad=0.3,
        columnspacing=1.0,
    )


def _add_headroom(figure: Figure, inches: float) -> None:
    """Between the title and the panels, which keep their size."""
    scale = figure.get_figheight() / (figure.get_figheight() + inches)
    figure.set_figheight(figure.get_figheight() + inches)
    for axes in figure.axes:
        box = axes.get_position()
        axes.set_position((box.x0, box.y0 * scale, box.width, box.height * scale))
    title, *notes = figure.texts
    title.set_y(1 - (1 - title.get_position()[1]) * scale)
    for note in notes:
        note.set_y(note.get_position()[1] * scale)


def label(text: str, most: int) -> str:
    """Users' text, cut to fit. A leading underscore would hide it from a legend."""
    text = printable(text)
    text = f" {text}" if text.startswith("_") else text
    return text if len(text) <= most else text[: most - 1] + "…"


def log_scale(axis: Axis, spell: Callable[[float], str], *, base: int = 10) -> None:
    """Call it after plotting: a short range gets ticks between the powers."""
    axes = axis.axes
    low, high = axis.get_data_interval()
    if not 0 < low <= high < math.inf:
        low = high = 1.0
    margin = max((high / low) ** 0.05, 1.5 if high < 2 * low else 1.0)
    if axis is axes.xaxis:
        axes.set(xscale="log", xlim=(low / margin, high * margin))
    else:
        axes.set(yscale="log", ylim=(low / margin, high * margin))
    steps = (1, 2, 5) if base == 10 and high < 100 * low else (1,)
    most = 6 if axis is axes.xaxis and axes.get_position().width < 0.3 else 9
    axis.set_major_locator(LogLocator(base=base, subs=steps, numticks=most))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(lambda value, _: spell(value)))


def spell_count(count: float) -> str:
    """Large powers of two with binary prefixes, such as 64Ki."""
    for prefix, size in (("Gi", 2**30), ("Mi", 2**20), ("Ki", 2**10)):
        if count >= 16384 and count % size == 0:
            return f"{count / size:g}{prefix}"
    return f"{count:.10g}"


def spell_seconds(seconds: float) -> str:
    return spell_with_prefix(seconds, "s")


def spell_with_prefix(value: float, unit: str) -> str:
    return EngFormatter(unit=unit)(value)
