"""What the benchmarks share: where things are, and how a command is timed."""

import json
import os
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any, Optional

ROOT = Path(__file__).resolve().parent.parent
LIMN = ROOT / "build/limn"
SHARED = Path(os.environ.get("SHARED", ROOT.parent / "shared")).resolve()
CORPUS = SHARED / "corpus"
ENVIRONMENT = CORPUS / "environments/lightroom_14b.hdr"
BOTTLE = CORPUS / "models/WaterBottle/WaterBottle.gltf"


def once(*words: object, env: Optional[dict[str, str]] = None) -> tuple[float, float]:
    """Seconds, and the megabytes of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        [str(word) for word in words], stdout=subprocess.DEVNULL, env={**os.environ, **(env or {})}
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {words}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def timed(*words: object, runs: int = 3) -> float:
    """The median, after a run that fills the shader cache."""
    once(*words)
    return statistics.median(once(*words)[0] for _ in range(runs))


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
