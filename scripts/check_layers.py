#!/usr/bin/python3
"""Holds the includes between the folders of src/ to one direction."""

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


def main() -> int:
    source = Path(__file__).resolve().parent.parent / "src"
    faults = []
    for file in sorted(path for path in source.rglob("*") if path.suffix in (".h", ".cpp")):
        folder = file.relative_to(source).parts[0]
        for used in re.findall(r'#include "(\w+)/', file.read_text()):
            if used not in [folder, "base", *MAY_USE[folder].split()]:
                faults.append(f"{file.relative_to(source.parent)}: {folder} may not use {used}")
    print(*faults, sep="\n", end="\n" if faults else "")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
