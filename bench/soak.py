"""Long runs: memory over many models, drift over many frames, and the gain from a second core."""

import json
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

import generated
from measure import CORPUS, LIMN, header, once, row, save


def tree_megabytes(pid: int) -> float:
    try:
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
    except OSError:  # it has just ended
        return 0
    return pages / 256 + sum(tree_megabytes(int(child)) for child in children)


def write_models(count: int) -> None:
    """Each has its own mesh and texture, and every fiftieth is cut short."""
    Path("models").mkdir()
    generator = np.random.default_rng(6)
    for index in range(count):
        Image.fromarray(generator.integers(0, 255, (32, 32, 3), "u1")).save(f"models/{index}.png")
        material = {"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}
        path = generated.rocks(
            f"models/{index:05}.glb",
            6 + index % 19,
            [{"mesh": 0}],
            textures=[{"source": 0}],
            images=[{"uri": f"{index}.png"}],
            materials=[material],
        )
        if index % 50 == 49:
            path.write_bytes(path.read_bytes()[:-99])


def soak() -> None:
    write_models(10000)
    run = subprocess.Popen(
        [LIMN, "models", "--size", "128", "-o", "out/{name}.png", "--report", "report.json"], stderr=subprocess.DEVNULL
    )
    samples = []
    while run.poll() is None:
        samples.append(tree_megabytes(run.pid))
        time.sleep(0.05)
    summary = json.loads(Path("report.json").read_text())["summary"]
    header("Models", "Failed", "Seconds", "Median MB in each fifth of the run")
    row(
        summary["jobs"],
        summary["failed"],
        summary["seconds"],
        ", ".join(f"{np.median(part):.0f}" for part in np.array_split(samples, 5)),
    )

    still = save("still.json", {"objects": [{"shape": {"type": "box"}}], "animation": {"frames": 150000}})
    seconds, megabytes = once(LIMN, still, "--size", 16, "-o", "frames/######.png", "-q")
    header("Frames of 16×16", "Seconds", "MB of the largest process", "The last equals the first")
    row(
        150000,
        seconds,
        round(megabytes),
        Path("frames/000000.png").read_bytes() == Path("frames/149999.png").read_bytes(),
    )


def scaling() -> None:
    words = [LIMN, CORPUS / "models/Suzanne/Suzanne.gltf", "--turntable", 120, "-q"]
    once(*words)
    one, two = (once("taskset", "-c", cores, *words)[0] for cores in ("0", "0,1"))
    header("One worker on one core", "Two on two", "Gain")
    row(one, two, one / two)
