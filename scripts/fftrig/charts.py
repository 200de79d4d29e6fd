"""The look that all plots share, and their export."""

import base64
import io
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

FORMATS = ("svg", "png", "pdf")
WIDTH = 12.0  # Inches.
_NOTE_LINE, _NOTE_CHARACTERS = 0.17, 180  # A footnote's line, in inches and in characters.

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shapes differ as well.
BLUE, ORANGE, GREEN, VERMILION = "#0072B2", "#E69F00", "#009E73", "#D55E00"
PURPLE, SKY, GREY, INK = "#CC79A7", "#56B4E9", "#6B7280", "#1F2937"
_COLOURS = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, INK)
_MARKERS = "os^DvPX*"
_LIBRARIES = ("fftrig", "vkfft", "cufft", "fftw", "clfft")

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
        for extension in FORMATS:
            path = folder / f"{name}.{extension}"
            if not chart or extension not in chart.images:
                if authorship.is_ours(path):
                    path.unlink(missing_ok=True)
            elif obstacle := authorship.obstacle(folder, [path.name]):
                progress(f"warning: {obstacle}")
            else:
                files.write_atomically(path, chart.images[extension])


def series_style(index: int) -> dict[str, Any]:
    """The first series is drawn filled and on top."""
    colour = _COLOURS[index % len(_COLOURS)]
    return {
        "color": colour,
        "marker": _MARKERS[index % len(_MARKERS)],
        "markerfacecolor": "none" if index else colour,
        "markeredgewidth": 1.2,
        "zorder": 3 if index else 4,
    }


def library_style(library: str, race: Iterable[str] = ()) -> dict[str, Any]:
    """A built-in library looks the same in every plot. Others follow in the order of the race."""
    index = list(dict.fromkeys([*_LIBRARIES, *race, library])).index(library)
    return {**series_style(index), "label": label(library, 20)}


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
    """One legend for all panels. It moves below the title if the two would not fit on a line."""
    entries = {line.get_label(): line for axes in figure.axes for line in axes.get_lines()}
    shown = {str(name): line for name, line in entries.items() if not str(name).startswith("_")}
    characters = 1.25 * len(figure.texts[0].get_text()) + sum(len(name) + 5 for name in shown)
    drop = 0.08 if characters < 135 else 0.33
    figure.legend(
        list(shown.values()),
        list(shown),
        loc="upper right",
        bbox_to_anchor=(1, 1 - drop / figure.get_figheight()),
        ncols=max(len(shown), 1),
        borderaxespad=0.2,
        handletextpad=0.3,
        columnspacing=1.0,
    )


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
