"""What the benchmarks share: where things are, and how a command is timed."""

import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, Optional

ROOT = Path(__file__).resolve().parent.parent
LIMN = ROOT / "build/limn"
SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared")).resolve()
CORPUS = SHARED / "corpus"
ENVIRONMENT = CORPUS / "environments/lightroom_14b.hdr"
BOTTLE = CORPUS / "models/WaterBottle/WaterBottle.gltf"


def once(*words: object, env: Optional[dict[str, str]] = None, cwd: str = ".") -> tuple[float, float]:
    """Seconds, and the megabytes of the largest process."""
    with tempfile.NamedTemporaryFile("r") as peak:
        # A child of this process would report this process's memory as its own.
        command = ["time", "-f", "%M", "-o", peak.name, *map(str, words)]
        start = time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, env={**os.environ, **(env or {})}, check=True, cwd=cwd)
        return time.perf_counter() - start, int(peak.read()) / 1024


def timed(*words: object, runs: int = 3) -> float:
    """The median, after a run that fills the shader cache. Each writes into an empty folder."""

    def afresh() -> float:
        with tempfile.TemporaryDirectory() as folder:
            return once(*words, cwd=folder)[0]

    afresh()
    return statistics.median(afresh() for _ in range(runs))


def save(name: str, content: Any) -> Path:
    path = Path(name).resolve()
    path.write_text(json.dumps(content))
    return path


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
