"""limn beside other renderers."""

import re
import subprocess
from pathlib import Path
from typing import Any

import generated
from measure import CORPUS, ENVIRONMENT, LIMN, ROOT, SHARED, header, once, row, save, timed


def race(*options: object) -> list[tuple[str, float]]:
    leads = []
    words = [str(word) for word in (SHARED / "tools/race", "--limn", LIMN, *options)]
    for line in subprocess.Popen(words, stdout=subprocess.PIPE, text=True).stdout or []:
        print(line, end="", flush=True)
        if found := re.match(r"(\S+) .* s +([\d.]+)x ", line):
            leads.append((found[1], float(found[2])))
    return leads


def draw_chart(leads: list[tuple[str, float]], path: Path) -> None:
    parts = [
        f'<line x1="170" x2="170" y1="6" y2="{26 * len(leads) + 10}" stroke="#c0392b"/>'
        f'<text x="170" y="{26 * len(leads) + 26}" text-anchor="middle">the fastest peer</text>'
    ]
    for index, (name, lead) in enumerate(leads):
        y = 10 + 26 * index
        parts.insert(
            0,
            f'<text x="92" y="{y + 14}" text-anchor="end">{name}</text>'
            f'<rect x="100" y="{y}" width="{70 * lead:.0f}" height="19" fill="#2f6f9f"/>'
            f'<text x="{106 + 70 * lead:.0f}" y="{y + 14}">{lead:.1f}×</text>',
        )
    path.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{26 * len(leads) + 36}" '
        'font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="#fff"/>\n'
        + "\n".join(parts)
        + "\n</svg>\n"
    )


def standard_workloads() -> None:
    draw_chart(race("--memory"), ROOT / "docs/images/race.svg")


def other_workloads() -> None:
    def work(model: object, size: list[int], frames: int, radii: float = 2.5) -> dict[str, Any]:
        source: dict[str, Any] = {"rocks": model} if isinstance(model, dict) else {"models": [str(model)]}
        return {**source, "size": size, "frames": frames, "radii": radii, "peers": ["three"]}

    workloads = {
        "4k": work("models/SheenChair/SheenChair.gltf", [3840, 2160], 4),
        "thumbnails": {**work("models/CesiumMilkTruck/CesiumMilkTruck.gltf", [128, 128], 200), "peers": ["pyrender"]},
        "jpeg": {**work(generated.jpeg_bottle(), [1024, 1024], 1), "peers": ["filament"]},
        "materials": work(generated.many_materials(), [1280, 720], 12, 1.8),
        "nodes": work({"count": 10000, "side": 6, "seed": 3}, [1280, 720], 8, 1.8),
        "triangles": {**work({"count": 1, "side": 1582, "seed": 4}, [1024, 1024], 4, 1.8), "peers": ["vtk"]},
        "instances": work(generated.instanced(100000), [1280, 720], 4, 1.8),
        "draco": work("variants/2CylinderEngine-draco/2CylinderEngine.gltf", [1024, 1024], 1),
        "glass": work("models/TransmissionRoughnessTest/TransmissionRoughnessTest.gltf", [1024, 1024], 12),
        "foliage": work("wild/sketchfab-pine-tree/scene.gltf", [1024, 1024], 24),
    }
    race("--workloads", save("workloads.json", workloads))


def cycles() -> None:
    header("Model", "Cycles", "high", "Share", "A frame of 48", "Share", "standard", "draft")
    for name, orbit, target in [
        ("ToyCar", (-35, 15, 0.05), (0, 0.001, 0)),
        ("SheenChair", (30, 20, 1.5), (0, 0.33, 0)),
    ]:
        model = CORPUS / f"models/{name}/{name}.gltf"
        camera = {"target": target, "fov": 45, "orbit": dict(zip(("azimuth", "elevation", "distance"), orbit))}
        words = [LIMN, model, "--scene", save("stage.json", {"environment": str(ENVIRONMENT), "camera": camera}), "-q"]
        still, standard, draft = (timed(*words, "--quality", each, runs=1) for each in ("high", "standard", "draft"))
        frame = once(*words, "--quality", "high", "--turntable", 48, "--frames", "0-47:6")[0] / 8
        once(*words, "-o", "cameras=cameras.json")
        traced = once(
            "blender",
            "--background",
            "--factory-startup",
            "--python-exit-code",
            1,
            "--python",
            ROOT / "bench/blender_scene.py",
            "--",
            model,
            ENVIRONMENT,
            "cameras.json",
            f"{name}-cycles.png",
        )[0]
        row(name, traced, still, f"1/{traced / still:.1f}", frame, f"1/{traced / frame:.0f}", standard, draft)


def transport() -> None:
    subprocess.run([SHARED / "tools/transport", "--limn", LIMN, "--cycles", "128"])


def fidelity() -> None:
    for quality in "standard", "high":
        subprocess.run([SHARED / "tools/fidelity", "--limn", LIMN, "--quality", quality])
