"""Makes the file behind `fftrig report reference:NAME` from sweeps of one device.

cd scripts && python3 -m evidence.make_reference NAME RESULTS...
"""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

from fftrig import files, gbench, references
from fftrig.errors import InputError
from fftrig.sweep import results_file


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", metavar="NAME", help="such as h100")
    parser.add_argument("results", type=Path, nargs="+", metavar="RESULTS")
    flags = parser.parse_args(arguments)
    if not re.fullmatch(r"[a-z0-9][a-z0-9-]*", flags.name):
        parser.error(f"NAME takes lower-case letters, digits and hyphens, not '{flags.name}'")

    paths, target = list(map(results_file, flags.results)), references.FOLDER / f"{flags.name}.json"
    try:
        files.require_distinct([target], paths)
        gbench.write_document(references.compact(list(map(gbench.read_document, paths)), target))
    except (InputError, OSError) as error:
        parser.error(str(error))
    print(f"{references.PREFIX}{flags.name} is {target}")


if __name__ == "__main__":
    main()
