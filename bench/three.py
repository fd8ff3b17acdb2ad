"""limn beside three.js on what the race does not time. Each case adds a few lines to a copy of the race's page."""

import json
import shutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import generated
from measure import BOTTLE, CORPUS, ENVIRONMENT, LIMN, SHARED, header, row, save, timed

LOAD = "const model = (await loader.loadAsync(url)).scene;"
RENDER = "renderer.render(scene, camera);"
SUN = {"direction": [-1, -2, -1], "intensity": 3, "shadows": False}
STAGE = {
    "background": "#333333",
    "environment": str(ENVIRONMENT),
    "camera": {"orbit": {"azimuth": 0, "elevation": 20, "radii": 2.5}, "fov": 45},
    "lights": [SUN],
}


@dataclass
class Case:
    name: str
    model: Path
    frames: int
    load: str = LOAD
    each_frame: str = ""
    shadows: bool = False
    stage: dict[str, Any] = field(default_factory=dict)
    options: list[object] = field(default_factory=list)


def animated(name: str, model: str, clip: int) -> Case:
    load = (
        "const {scene: model, animations} = await loader.loadAsync(url);"
        f"const mixer = new THREE.AnimationMixer(model); mixer.clipAction(animations[{clip}]).play();"
    )
    return Case(name, CORPUS / "models" / model, 48, load, "mixer.setTime(i / 30);", options=["--animation", clip])


def plain_mesh(path: Path) -> Case:
    kind = path.suffix[1:].upper()
    load = (
        f"const {{{kind}Loader}} = await import('three/addons/loaders/{kind}Loader.js');"
        f"const loaded = await new {kind}Loader().loadAsync(url); const model = loaded.children?.[0] ??"
        "new THREE.Mesh(loaded); model.material = new THREE.MeshStandardMaterial({side: THREE.DoubleSide});"
        "model.geometry.computeVertexNormals();"
    )
    return Case(f"A million triangles as {kind}", path, 1, load)


def custom_shader() -> Case:
    load = LOAD + (
        "model.traverse(({material}) => { if (material) material.onBeforeCompile = (shader) => {"
        "shader.fragmentShader = shader.fragmentShader.replace('#include <color_fragment>',"
        "'diffuseColor.rgb *= 0.5 + 0.5 * sin(99.0 * vMapUv.y);'); }; });"
    )
    shader = {"source": "void surface(inout Surface s) { s.color *= 0.5 + 0.5 * sin(99.0 * s.uv.y); }"}
    options: list[object] = ["--set", "/objects/0/materials=" + json.dumps({"*": {"shader": shader}})]
    return Case("A custom shader", BOTTLE, 48, load, options=options)


def three() -> None:
    peers = Path(shutil.copytree(SHARED / "tools/peers", Path("peers").resolve(), copy_function=shutil.copy))
    page = peers / "three_page.html"
    original = page.read_text()
    assert LOAD in original and RENDER in original
    peers.chmod(0o755)  # the original is read-only
    page.chmod(0o644)
    header("Run", "Frames", "three.js", "limn", "Lead")
    for case in [
        Case("A sun's shadows", BOTTLE, 48, shadows=True, stage={"lights": [{**SUN, "shadows": True}]}),
        animated("Skinning", "CesiumMan/CesiumMan.glb", 0),
        animated("Morphs", "MorphStressTest/MorphStressTest.glb", 1),
        custom_shader(),
        *map(plain_mesh, generated.plain_meshes(707)),
    ]:
        page.write_text(original.replace(LOAD, case.load).replace(RENDER, case.each_frame + RENDER))
        flags = ["--size", "1024x1024", "--frames", case.frames, "--env", ENVIRONMENT, *["--shadows"] * case.shadows]
        theirs = timed(peers / "three.sh", case.model, Path(case.name).resolve(), *flags, runs=1)
        stage = save("stage.json", {**STAGE, **case.stage})
        output = Path(case.name).resolve() / "limn##.png"
        words = [LIMN, case.model, "--scene", stage, "--turntable", case.frames, *case.options, "-o", output, "-q"]
        ours = timed(*words, runs=1)
        row(case.name, case.frames, theirs, ours, f"{theirs / ours:.1f}×")
