#!/usr/bin/python3
"""Holds the includes between the folders of src/, and between the stages of src/render/, to one direction."""

import re
import sys
from pathlib import Path

MAY_USE = {
    "base": "",
    "image": "",
    "gl": "",
    "scene": "image",
    "geometry": "scene image",
    "output": "scene image",
    "load": "geometry scene image",
    "render": "gl scene image",
    "batch": "image gl scene geometry output load render",
    "cli": "image gl scene geometry output load batch",
}

# Each may use those before it. The files of src/render/ itself use them all.
STAGES = ["resources", "raster", "shade", "film", "trace"]


def stage_of(path: Path) -> int:
    return STAGES.index(path.parts[1]) if len(path.parts) > 2 else len(STAGES)


def may_include(file: Path, header: Path) -> bool:
    folder, used = file.parts[0], header.parts[0]
    if folder == used == "render":
        return stage_of(header) <= stage_of(file)
    return used in [folder, "base", *MAY_USE[folder].split()]


def main() -> int:
    source = Path(__file__).resolve().parent.parent / "src"
    faults = []
    for file in sorted(path for path in source.rglob("*") if path.suffix in (".h", ".cpp")):
        for header in re.findall(r'#include "(\w+/[^"]+)"', file.read_text()):
            if not may_include(file.relative_to(source), Path(header)):
                faults.append(f"{file.relative_to(source.parent)} may not include {header}")
    print(*faults, sep="\n", end="\n" if faults else "")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
