#!/usr/bin/python3
"""Measures every figure in the docs, and prints the tables. Run it on a quiet machine.

SHARED names the folder with the public corpus and the tools that score limn; it is ../shared by default.
"""

import argparse
import os
import subprocess
import tempfile

import features
import peers
import soak
import three
from measure import ROOT, SHARED

PARTS = {
    "race": peers.standard_workloads,
    "workloads": peers.other_workloads,
    "three": three.three,
    "cycles": peers.cycles,
    "transport": peers.transport,
    "fidelity": peers.fidelity,
    "features": features.features,
    "single": features.single_runs,
    "growth": features.growth,
    "soak": soak.soak,
    "scaling": soak.scaling,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)} (default: all)")
    chosen = parser.parse_args().parts or list(PARTS)
    subprocess.run(
        [ROOT / "scripts/install-packages", "bench", "video", *["cycles"] * ("cycles" in chosen)], check=True
    )
    subprocess.run([ROOT / "scripts/build"], check=True)
    if {"race", "workloads", "three"} & set(chosen):
        subprocess.run([SHARED / "tools/peers/install.sh"], check=True, stdout=subprocess.DEVNULL)
    for name in chosen:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            print(f"\n## {name}", flush=True)
            PARTS[name]()


if __name__ == "__main__":
    main()
