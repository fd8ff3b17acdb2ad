"""limn beside itself: what each feature and output costs, and how time and memory grow."""

import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any, Sequence

import generated
from measure import BOTTLE, CORPUS, LIMN, ROOT, header, once, row, save, timed


def lamps(count: int, shadows: bool = False) -> dict[str, Any]:
    side = round(count**0.5)
    lamp = {"type": "point", "intensity": 0.1, "range": 12 / side, "shadows": shadows}
    return {
        "camera": {"orbit": {"elevation": 60, "distance": 12}},
        "objects": [
            {"shape": {"type": "plane", "size": 16}},
            {"shape": {"type": "box", "size": 0.3}, "instances": {"type": "grid", "count": [9, 1, 9]}},
            {
                "position": [0, 4 / side, 0],
                "lights": [lamp],
                "instances": {"type": "grid", "count": [side, 1, side], "spacing": 8 / side},
            },
        ],
    }


def with_data(kind: str, id_kind: str = "") -> list[str]:
    kinds = {"color": "png", "depth": kind, "id": id_kind or kind, "normal": kind}
    return [f"--output={name}={name}##.{each}" for name, each in kinds.items()]


def features() -> None:
    def compare(name: str, plain: list[object], *variants: tuple[str, Sequence[object]]) -> None:
        base = timed(LIMN, *plain, "-q")
        row(name, base, "")
        for label, more in variants:
            seconds = timed(LIMN, *plain, *more, "-q")
            row("… " + label, seconds, seconds / base)

    header("Run", "Seconds", "Ratio")
    compare(
        "WaterBottle, 48 frames of PNG, in the studio",
        [BOTTLE, "--turntable", 48],
        ("without the studio's shadows", ["--set", "/objects/0/receiveShadow=false"]),
        ("with `--ground`", ["--ground"]),
        ("with ambient occlusion", ["--set", "/ambientOcclusion=true"]),
        (
            "with a custom surface function",
            [
                "--set",
                '/objects/0/materials={"*":{"shader":{"source":'
                '"void surface(inout Surface s){s.color*=0.5+0.5*sin(99.0*s.local.y);}"}}}',
            ],
        ),
        *((f"with depth, id and normal as {kind.upper()}", with_data(kind)) for kind in ("png", "npy")),
        ("with depth and normal as EXR, and id as PNG", with_data("exr", "png")),
        *(
            (f"{name} alone as {kind.upper()}", ["-o", f"{name}=##.{kind}"])
            for name, kind in [("depth", "exr"), ("albedo", "png"), ("flow", "flo")]
        ),
        *((f"as {kind.upper()}", ["-o", f"##.{kind}"]) for kind in ("jpg", "webp", "exr")),
        *((f"as {kind.upper()}", ["-o", f"spin.{kind}"]) for kind in ("mp4", "webm", "gif")),
    )
    compare(
        "CesiumMan, 48 frames",
        [CORPUS / "models/CesiumMan/CesiumMan.glb", "--turntable", 48],
        ("walking", ["--animation", 0]),
    )
    compare(
        "MorphStressTest, 48 frames",
        [CORPUS / "models/MorphStressTest/MorphStressTest.glb", "--turntable", 48],
        ("morphing", ["--animation", 1]),
    )
    compare(
        "A floor under one light, 8 frames",
        [save("lamps.json", lamps(1)), "--turntable", 8],
        *(
            (label, ["--set", "/objects=" + json.dumps(lamps(256, shadows)["objects"])])
            for label, shadows in [("under 256", False), ("under 256 with shadows", True)]
        ),
    )


def single_runs() -> None:
    header("Run", "Seconds")
    row("`limn WaterBottle.gltf`", timed(LIMN, BOTTLE))
    row("… with no shader cache", once(LIMN, BOTTLE, env={"MESA_SHADER_CACHE_DISABLE": "true"})[0])
    picture = Path("WaterBottle.png").resolve()
    row("`limn info` of it", timed(LIMN, "info", BOTTLE))
    row("`limn compare` of two such pictures", timed(LIMN, "compare", picture, picture, "-q"))
    for mesh in generated.plain_meshes(707):
        row(f"A million triangles as {mesh.suffix[1:].upper()}", timed(LIMN, mesh, runs=1))
    for quality in "draft", "standard", "high":
        row(f"`showcase.json` at {quality}", timed(LIMN, ROOT / "scenes/showcase.json", "--quality", quality, runs=1))

    server = subprocess.Popen([LIMN, "batch", "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    assert server.stdout
    waits = []
    for index in range(30):
        start = time.perf_counter()
        print(json.dumps({"input": str(BOTTLE), "size": 512, "view": [index, 20]}), file=server.stdin, flush=True)
        server.stdout.readline()
        waits.append(time.perf_counter() - start)
    server.communicate()
    row("One more 512×512 view of it through `limn batch -`", f"{statistics.median(waits):.3f}")


def growth() -> None:
    header("Ten times the", "From", "Time grows", "Memory grows")
    node = {"mesh": 0}
    runs: dict[tuple[str, str], list[list[object]]] = {
        ("triangles", "500,000"): [[generated.rocks(f"{side}.glb", side, [node])] for side in (500, 1582)],
        ("nodes", "10,000"): [
            [generated.rocks(f"{n}.glb", 4, [{**node, "translation": list(p)} for p in generated.places(n, 60)])]
            for n in (10000, 100000)
        ],
        ("lights", "100"): [[save(f"{count}.json", lamps(count))] for count in (100, 1024)],
        ("pixels", "2 million"): [[BOTTLE, "--size", side] for side in (1414, 4472)],
        ("frames", "24"): [[BOTTLE, "--size", 512, "--turntable", count] for count in (24, 240)],
    }
    for (name, start), (small, large) in runs.items():
        once(LIMN, *small, "-q")
        before, after = once(LIMN, *small, "-q"), once(LIMN, *large, "-q")
        row(name, start, f"{after[0] / before[0]:.1f}×", f"{after[1] / before[1]:.1f}×")
