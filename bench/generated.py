"""Writes the models that the benchmarks need and the corpus lacks."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from measure import BOTTLE, SHARED

sys.path.append(str(SHARED / "tools"))
import models  # noqa: E402

ATTRIBUTES: dict[str, Any] = {"attributes": {"POSITION": 0, "NORMAL": 1}, "indices": 2}


def rocks(name: str, side: int, nodes: list[dict[str, Any]], colours: int = 1, more: Any = (), **document: Any) -> Path:
    generator = np.random.default_rng(3)
    path = Path(name).resolve()
    models.write_glb(
        path,
        {
            "scenes": [{"nodes": list(range(len(nodes)))}],
            "nodes": nodes,
            "meshes": [{"primitives": [{**ATTRIBUTES, "material": index}]} for index in range(colours)],
            "materials": [
                {
                    "pbrMetallicRoughness": {
                        "baseColorFactor": [*generator.random(3), 1],
                        "metallicFactor": index % 2,
                        "roughnessFactor": 0.2 + 0.6 * generator.random(),
                    }
                }
                for index in range(colours)
            ],
            **document,
        },
        [*models.rock(side, generator), *more],
    )
    return path


def places(count: int, spread: float) -> Any:
    return np.random.default_rng(4).uniform(-spread, spread, (count, 3))


def many_materials() -> Path:
    return rocks("materials.glb", 16, [{"mesh": i, "translation": list(p)} for i, p in enumerate(places(500, 14))], 500)


def instanced(count: int) -> Path:
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3}}}
    return rocks(
        f"instances{count}.glb",
        4,
        [{"mesh": 0, "extensions": copies}],
        more=[places(count, 2 * count ** (1 / 3)).astype("f4")],
        extensionsUsed=list(copies),
    )


def jpeg_bottle() -> Path:
    for file in BOTTLE.parent.glob("*.png"):
        Image.open(file).convert("RGB").save(file.stem + ".jpg", quality=92)
    Path("WaterBottle.bin").write_bytes(BOTTLE.with_suffix(".bin").read_bytes())
    path = Path("jpeg.gltf").resolve()
    path.write_text(BOTTLE.read_text().replace(".png", ".jpg"))
    return path


def plain_meshes(side: int) -> list[Path]:
    """One rock as OBJ, binary STL and binary PLY."""
    positions, _, indices = models.rock(side, np.random.default_rng(5))
    faces = indices.reshape(-1, 3)
    paths = [Path(f"rock{side}.{extension}").resolve() for extension in ("obj", "stl", "ply")]
    with paths[0].open("w") as file:
        np.savetxt(file, positions, "v %.6f %.6f %.6f")
        np.savetxt(file, faces + 1, "f %d %d %d")
    facets = np.zeros(len(faces), [("normal", "3f4"), ("corners", "(3,3)f4"), ("spare", "u2")])
    facets["corners"] = positions[faces]
    paths[1].write_bytes(bytes(80) + np.uint32(len(faces)).tobytes() + facets.tobytes())
    lists = np.zeros(len(faces), [("count", "u1"), ("corners", "3u4")])
    lists["count"], lists["corners"] = 3, faces
    head = (
        f"ply\nformat binary_little_endian 1.0\nelement vertex {len(positions)}\nproperty float x\nproperty float y\n"
        f"property float z\nelement face {len(faces)}\nproperty list uchar uint vertex_indices\nend_header\n"
    )
    paths[2].write_bytes(head.encode() + positions.tobytes() + lists.tobytes())
    return paths
