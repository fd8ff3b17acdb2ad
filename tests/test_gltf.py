import shutil
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from helpers import FURNACE, HEADLIGHT, QUAD, UNLIT, Gltf, area, at, busy_model, centroid, data, image_bytes, limn
from helpers import DATA, radiance, read, render, scene, write

BLACK = {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0}
RED_GREEN = [[[255, 0, 0], [0, 255, 0]]]


def textured(pixels=RED_GREEN, **sampler):
    model = Gltf()
    model.info = model.texture(pixels, **sampler)
    model.material["pbrMetallicRoughness"] = {"baseColorTexture": model.info}
    return model


def extended(name, properties, base=BLACK):
    return Gltf({"pbrMetallicRoughness": base, "extensions": {f"KHR_materials_{name}": properties}})


def x_of(model, *words):
    return centroid(render(model.scene(), *words)[..., 3])[0] / 32 - 1


@pytest.mark.parametrize("kind, largest", [("i1", 127), ("i2", 32767), ("u1", 255), ("u2", 65535)])
@pytest.mark.parametrize("normalized", [True, False])
def test_quantized_positions(kind, largest, normalized):
    model = Gltf()
    model.attributes["POSITION"] = model.add((np.array(QUAD) > 0) * largest, kind, normalized=normalized)
    model.node["scale"] = [1 if normalized else 1 / largest] * 3
    assert area(render(model.scene())) == approx(1)


def test_interleaved_and_sparse_accessors():
    model = Gltf()
    view = model.view(np.hstack([np.full((4, 2), 9), QUAD]).astype("f4").tobytes(), byteStride=20)
    model["accessors"][0].update(bufferView=view, byteOffset=8)
    assert area(render(model.scene())) == approx(1)
    model["accessors"][0]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": model.view(b"\3"), "componentType": 5121},
        "values": {"bufferView": model.view(struct.pack("<3f", 1, 1, 0))},
    }
    assert area(render(model.scene())) == approx(1.5, abs=0.02)


@pytest.mark.parametrize(
    "mode, indices, expected",
    [
        (0, [0, 1, 2, 3], 4 * np.pi * 1.5**2 / 1024),
        (1, [0, 3, 1, 2], 2.83 * 1.5 / 32),
        (3, [0, 3, 2], 0.13),
        (2, [0, 3, 2], 0.19),
        (4, [0, 1, 2], 0.5),
        (5, [0, 1, 2, 3], 1),
        (6, [0, 1, 3, 2], 1),
    ],
)
def test_primitive_modes(mode, indices, expected):
    model = Gltf()
    model.primitive.update(mode=mode, indices=model.add(indices, "u1"))
    assert area(render(model.scene())) == approx(expected, rel=0.25 if mode < 4 else 0.03)


def test_back_faces_and_mirrored_nodes():
    model = Gltf({"pbrMetallicRoughness": {"metallicFactor": 0}})
    model.node["scale"] = [-1, 1, 1]
    front = at(radiance(model.scene(lights=[HEADLIGHT])))
    assert front[0] > 0.9
    model.node["scale"] = [1, 1, -1]
    assert area(render(model.scene())) == 0
    model.material["doubleSided"] = True
    del model.attributes["NORMAL"]
    assert at(radiance(model.scene(lights=[HEADLIGHT]))) == approx(front)


@pytest.mark.parametrize("wrap, green", [(10497, 0), (33071, 255), (33648, 255)])
def test_wrapping_and_texture_transform(wrap, green):
    model = textured(wrapS=wrap)
    model.info["extensions"] = {"KHR_texture_transform": {"offset": [1, 0]}}
    assert at(render(model.scene()), -0.25)[1] == green


def test_texture_rotation_second_uv_set_and_vertex_colours():
    model = textured()
    model.info["extensions"] = {"KHR_texture_transform": {"rotation": np.pi / 2}}
    assert list(at(render(model.scene()), 0.25, 0.25)) == [255, 0, 0, 255]
    model.info.update(extensions={}, texCoord=1)
    model.attributes["TEXCOORD_1"] = model.add([[0.75, 0]] * 4)
    model.attributes["COLOR_0"] = model.add([[255, 51, 255, 255]] * 4, "u1", normalized=True)
    assert at(radiance(model.scene()), -0.25)[:3] == approx([0, 0.2, 0], abs=1e-3)


def test_minified_textures_average_in_linear_light():
    model = textured(np.dstack([np.indices((512, 512)).sum(0) % 2 * 255] * 3))
    assert at(render(model.scene()))[0] == approx(188, abs=1)


@pytest.mark.parametrize("mode, alphas", [("OPAQUE", [255, 255]), ("MASK", [0, 255]), ("BLEND", [100, 200])])
def test_alpha_modes(mode, alphas):
    model = textured([[[255, 255, 255, 100], [255, 255, 255, 200]]])
    model.material["alphaMode"] = mode
    image = render(model.scene())
    assert [at(image, x)[3] for x in (-0.25, 0.25)] == alphas


@pytest.mark.parametrize("given", ["tangents", "normals", "neither"])
@pytest.mark.parametrize("mirror", [1, -1])
def test_normal_maps_have_green_up(given, mirror):
    model = Gltf({})
    model.material["normalTexture"] = model.texture([[[189, 209, 204]]])
    model.node["scale"] = [mirror, 1, 1]
    if given == "tangents":
        model.attributes["TANGENT"] = model.add([[1, 0, 0, 1]] * 4)
    if given == "neither":
        del model.attributes["NORMAL"]
    assert at(data(model.scene(), "normal")) == approx([0.48 * mirror, 0.64, 0.6], abs=0.01)


def test_occlusion_metal_and_emissive_maps():
    model = Gltf(
        {
            "emissiveFactor": [0, 0, 1],
            "extensions": {
                "KHR_materials_specular": {"specularFactor": 0},
                "KHR_materials_emissive_strength": {"emissiveStrength": 5},
            },
        }
    )
    model.material.update(
        occlusionTexture={**model.texture([[[51, 0, 0]]]), "strength": 0.5},
        emissiveTexture=model.texture([[[255, 255, 188]]]),
        pbrMetallicRoughness={"metallicRoughnessTexture": model.texture([[[0, 255, 0]]])},
    )
    assert at(radiance(model.scene(environment=FURNACE)))[:3] == approx([0.6, 0.6, 3.11], abs=0.02)


@pytest.mark.parametrize(
    "name, properties, reflected",
    [
        ("ior", {"ior": 2}, [1 / 9] * 3),
        ("specular", {"specularFactor": 0.5, "specularColorFactor": [1, 2, 0]}, [0.02, 0.04, 0]),
        ("clearcoat", {"clearcoatFactor": 1}, [0.04 + 0.96 * 0.04] * 3),
        ("pbrSpecularGlossiness", {"diffuseFactor": [0, 0, 0, 1], "specularFactor": [0.2, 0.5, 0.9]}, [0.2, 0.5, 0.9]),
        ("unlit", {}, [0, 0, 0]),
    ],
)
def test_reflectance_head_on(name, properties, reflected):
    assert at(radiance(extended(name, properties).scene(environment=FURNACE)))[:3] == approx(reflected, abs=2e-3)


def test_iridescence_cancels_green_at_a_quarter_wave():
    film = {"iridescenceFactor": 1, "iridescenceIor": 1.5**0.5, "iridescenceThicknessMaximum": 550 / 4 / 1.5**0.5}
    assert at(radiance(extended("iridescence", film).scene(environment=FURNACE)))[1] < 0.004


def test_sheen_glows_at_grazing_angles():
    model = extended("sheen", {"sheenColorFactor": [1, 0, 0], "sheenRoughnessFactor": 0.5})
    head_on = at(radiance(model.scene(environment=FURNACE)))
    model.node["rotation"] = [0, 0.64, 0, 0.77]
    grazing = at(radiance(model.scene(environment=FURNACE)))
    assert grazing[0] - grazing[1] > 3 * (head_on[0] - head_on[1]) > 0.03


@pytest.mark.parametrize("rotation", [0, np.pi / 2])
def test_anisotropy_stretches_the_highlight(rotation):
    model = extended(
        "anisotropy", {"anisotropyStrength": 0.8, "anisotropyRotation": rotation}, {"roughnessFactor": 0.3}
    )
    image = radiance(model.scene(lights=[{"type": "point", "position": [0, 0, 0.5]}]))
    assert (at(image, 0.3)[0] / at(image, 0, 0.3)[0]) ** (-1 if rotation else 1) > 10


def test_transmission_volume_and_dispersion():
    model = extended("transmission", {"transmissionFactor": 1}, {"metallicFactor": 0, "roughnessFactor": 0})
    model.material["extensions"].update(
        KHR_materials_dispersion={"dispersion": 1},
        KHR_materials_volume={"thicknessFactor": 1, "attenuationDistance": 1, "attenuationColor": [1, 0.5, 0.25]},
    )
    model.node["scale"] = [2, 2, 2]
    assert at(radiance(model.scene(lights=[], background="#fff")))[:3] == approx([0.96, 0.24, 0.06], abs=0.005)


def test_variants():
    model = Gltf()
    model["materials"].append({**UNLIT, "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}})
    model["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "../Red"}, {"name": "White"}]}}
    model.primitive["extensions"] = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
    limn(model.save(), "--variant", "all", "--size", 16, "-o", "out/{variant}.png")
    assert {path.name: at(read(path))[1] for path in Path("out").iterdir()} == {"_._Red.png": 0, "White.png": 255}
    assert "White" in limn("model.gltf", "--variant", "Whit", status=2).errors


def test_lights_instancing_and_visibility():
    model = extended("specular", {"specularFactor": 0}, {"metallicFactor": 0})
    model["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": np.pi / 2}]}}
    copies = {"TRANSLATION": model.add([[-0.5, 0, 0], [0.5, 0, 0]]), "SCALE": model.add([[0.5] * 3] * 2)}
    model.node["extensions"] = {"KHR_lights_punctual": {"light": 0}, "EXT_mesh_gpu_instancing": {"attributes": copies}}
    assert at(radiance(model.scene(lights=[])), 0.5)[0] == approx(0.5, abs=1e-3)
    assert at(radiance(model.scene(lights=[]), "--set", "/objects/0/modelLights=false"), 0.5)[0] == 0
    assert area(render(model.scene())) == approx(0.5)
    model["scenes"][0]["nodes"] = [
        model.append("nodes", {"children": [0], "extensions": {"KHR_node_visibility": {"visible": False}}})
    ]
    assert area(render(model.scene())) == 0


def test_webp_and_basis_fallbacks():
    model = textured()
    texture = model["textures"][0]
    texture["extensions"] = {"KHR_texture_basisu": {"source": model.image(b"\xabKTX 20\xbb")}}
    assert at(render(model.scene()), 0.25)[1] == 255
    del texture["source"]
    assert "damaged KTX2" in limn(model.save(), status=2).errors
    webp = model.image(image_bytes([[[0, 0, 255]]], "WEBP", lossless=True))
    texture["extensions"] = {"EXT_texture_webp": {"source": webp}}
    assert list(at(render(model.scene()))) == [0, 0, 255, 255]


def test_meshopt_matches_the_plain_file():
    model = textured()
    plain = render(model.scene())
    subprocess.run(["gltfpack", "-cc", "-i", "model.gltf", "-o", "packed.glb"], check=True)
    assert b"EXT_meshopt_compression" in Path("packed.glb").read_bytes()
    assert np.abs(render(scene({"model": "packed.glb"})) - plain).mean() < 1


@pytest.mark.parametrize("kind", ["etc1s", "uastc"])
def test_a_ktx2_texture_is_drawn(kind):
    def albedo(content):
        model = Gltf({"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}})
        model["extensionsRequired"] = model["extensionsUsed"] = ["KHR_texture_basisu"]
        model["textures"] = [{"extensions": {"KHR_texture_basisu": {"source": model.image(content)}}}]
        return data(model.scene(), "albedo", "--size", 256, "--strict")

    texels = np.fromfile(DATA / f"patches_{kind}.rgba", "u1", 50 * 38 * 4).reshape(38, 50, 4)
    assert (albedo((DATA / f"patches_{kind}.ktx2").read_bytes()) == albedo(image_bytes(texels))).all()


def test_the_second_version_of_meshopt_with_its_colour_filter():
    waves = scene({"model": str(DATA / "waves_meshopt.gltf")})
    position, albedo = data(waves, "position", "--strict")[17:47, 17:47], data(waves, "albedo")[17:47, 17:47]
    x, y = np.moveaxis(position[..., :2] + 0.5, -1, 0)
    assert position[..., 2] == approx(np.sin(x * 19 * 0.7) * np.cos(y * 19 * 0.4) / 8, abs=0.012)
    assert albedo == approx(np.stack([x, y, np.full_like(x, 0.5)], -1), abs=0.003)


def test_harmless_breaches_are_warnings():
    model = Gltf({"emissiveFactor": [0, 1, 0, 1], "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}})
    model["accessors"][0]["byteOffset"] = None
    errors = limn(model.save(), "-o", "a.png").errors
    assert "emissiveFactor" in errors and "byteOffset" in errors
    assert at(radiance(model.scene(environment="none")))[:3] == approx([0, 1, 0], abs=1e-3)


@pytest.mark.parametrize("quality", ["standard", "high"])
@pytest.mark.parametrize("kind, lens", [("perspective", {"yfov": 0.1}), ("orthographic", {"xmag": 1, "ymag": 1})])
def test_a_models_camera_clips_at_both_ends(kind, lens, quality):
    model = Gltf()
    model["nodes"] += [{"mesh": 0, "translation": [0, 0, 3]}, {"camera": 0, "translation": [0, 0, 5]}]
    model["scenes"][0]["nodes"] = [0, 1, 2]
    for near, far, depth in [(1, 9, 2), (2.1, 9, 5), (2.1, 4.9, 0), (1, 4, 2), (6, 9, 0), (0.1, 0.5, 0)]:
        model["cameras"] = [{"name": "c", "type": kind, kind: {**lens, "znear": near, "zfar": far}}]
        limn(model.save(), "--camera", "c", "--quality", quality, "--size", 8, "-o", "a.png", "-o", "depth=a.npy")
        assert at(read("a.npy")) == approx(depth) and at(read("a.png"))[3] == (255 if depth else 0), (near, far)


@pytest.mark.parametrize("quality", ["standard", "high"])
def test_diffuse_transmission_has_its_own_colour_and_maps(quality):
    model = Gltf({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}, "doubleSided": True})
    model.material["extensions"] = {
        "KHR_materials_specular": {"specularFactor": 0},
        "KHR_materials_diffuse_transmission": {
            "diffuseTransmissionFactor": 0.5, "diffuseTransmissionTexture": model.texture([[[0, 0, 0, 204]]]),
            "diffuseTransmissionColorFactor": [0, 0.5, 1],
            "diffuseTransmissionColorTexture": model.texture([[[255, 255, 0]]])}}

    def lit(**lighting):
        picture = radiance(model.scene(**{"environment": "none", **lighting}), "--quality", quality)
        return picture[24:40, 24:40, :3].mean((0, 1))

    assert lit(lights=[HEADLIGHT]) == approx([0.6, 0, 0], abs=0.01)
    assert lit(lights=[{**HEADLIGHT, "direction": [0, 0, 1]}]) == approx([0, 0.2, 0], abs=0.01)
    assert lit(environment=FURNACE) == approx([0.6, 0.2, 0], abs=0.02)


def test_a_surface_that_cannot_be_seen_does_not_decide_the_framing():
    model = Gltf()
    limn(model.save(), "-o", "a.png")
    clear = model.append("materials", {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}})
    mesh = model.append("meshes", {"primitives": [{**model.primitive, "material": clear}]})
    model["scenes"][0]["nodes"].append(model.append("nodes", {"mesh": mesh, "scale": [50, 50, 50]}))
    limn(model.save(), "-o", "b.png")
    assert np.abs(read("a.png")[..., 3] - read("b.png")[..., 3]).mean() < 0.1


@pytest.mark.parametrize("mode", ["BLEND", "MASK"])
def test_colour_under_zero_alpha_does_not_tint_an_edge(mode):
    model = Gltf({**UNLIT, "alphaMode": mode})
    leaf = model.texture([[[0, 255, 0, 255], [255, 0, 255, 0]] * 2] * 2, magFilter=9729)
    model.material["pbrMetallicRoughness"] = {"baseColorTexture": leaf}
    picture = radiance(model.scene())
    assert picture[..., 1].max() > 0.8 and picture[..., 0].max() < 1e-3


def test_vrm_and_drc_are_models():
    model = Gltf()
    assert area(render(scene({"model": str(write("a.vrm", model.save("a.glb").read_bytes()))}))) == approx(1)
    write("quad.obj", "".join("v %g %g %g\n" % tuple(corner) for corner in QUAD) + "f 1 2 3\nf 3 2 4\n")
    subprocess.run([shutil.which("draco_encoder"), "-i", "quad.obj", "-o", "quad.drc"], check=True)
    assert area(render(scene({"model": "quad.drc"}))) == approx(1)


def test_draco_matches_the_plain_file():
    write("quad.obj", "".join("v %g %g %g\n" % tuple(corner) for corner in QUAD) + "f 1 2 3\nf 3 2 4\n")
    subprocess.run([shutil.which("draco_encoder"), "-i", "quad.obj", "-o", "quad.drc"], check=True)
    model = Gltf()
    model.attributes.clear()
    model.attributes["POSITION"] = 0
    for accessor in model["accessors"]:
        del accessor["bufferView"]
    draco = {"bufferView": model.view(Path("quad.drc").read_bytes()), "attributes": {"POSITION": 0}}
    model.primitive["extensions"] = {"KHR_draco_mesh_compression": draco}
    assert area(render(model.scene())) == approx(1)


@pytest.mark.parametrize(
    "interpolation, xs, expected",
    [("STEP", [0, 0.5], 0), ("LINEAR", [0, 0.5], 0.25), ("CUBICSPLINE", [0, 0, 0.5, 0, 0.5, 0], 0.375)],
)
def test_interpolation(interpolation, xs, expected):
    model = Gltf()
    model.animate({"node": 0, "path": "translation"}, [[x, 0, 0] for x in xs], (0, 2), interpolation)
    assert x_of(model, "--time", 1) == approx(expected, abs=0.01)
    assert x_of(model) == 0


def test_skinning_with_many_joints_and_two_sets_ignores_the_nodes_transform():
    model = Gltf()
    joints = [model.append("nodes", {"translation": [index / 1000, 0, 0]}) for index in range(600)]
    model["skins"] = [{"joints": joints}]
    model.node.update(skin=0, translation=[9, 9, 9])
    for index, joint in enumerate([100, 500]):
        model.attributes[f"JOINTS_{index}"] = model.add([[0, joint, 0, 0]] * 4, "u2")
        model.attributes[f"WEIGHTS_{index}"] = model.add([[0, 0.5, 0, 0]] * 4)
    assert x_of(model) == approx(0.3, abs=0.01)
    assert np.argwhere(render(model.scene(camera={}), "--view", "front")[..., 3]).min() == 3


def test_morph_targets_move_positions_and_normals():
    model = Gltf()
    model.primitive["targets"] = [{"POSITION": model.add([[0.5, 0, 0]] * 4), "NORMAL": model.add([[2, 0, 0]] * 4)}]
    model.animate({"node": 0, "path": "weights"}, [0, 1])
    assert x_of(model, "--time", 0.5) == approx(0.25)
    assert at(data(model.scene(), "normal", "--time", 0.5)) == approx([0.7071, 0, 0.7071], abs=1e-3)


def test_an_animation_pointer_changes_a_material():
    model = Gltf()
    model.animate("/materials/0/pbrMetallicRoughness/baseColorFactor", [[0, 0, 0, 1], [1, 0.5, 0, 1]])
    assert at(radiance(model.scene(), "--time", 0.5))[:3] == approx([0.5, 0.25, 0])


def test_a_clip_runs_its_length_and_two_uses_play_their_own():
    model = Gltf()
    for name, y in ("up", 0.5), ("down", -0.5):
        model.animate({"node": 0, "path": "translation"}, [[0, 0, 0], [0, y, 0]], name=name)
    names = limn(model.save(), "--animation", "down", "--fps", 10, "--dry-run").stdout.split()
    assert len(names) == 10 and names[-1] == b"model_0009.png"
    uses = [
        {"model": "model.gltf", "animation": name, "position": [x, 0, 0]} for name, x in (("up", -0.5), ("down", 0.5))
    ]
    ids = data(scene(*uses), "id", "--time", 1)
    assert [at(ids, x, y) for y in (0.5, -0.5) for x in (-0.5, 0.5)] == [1, 0, 0, 2]


def test_info_needs_no_gl():
    run = limn("info", busy_model().save("a.glb"), "--json", env={"__EGL_VENDOR_LIBRARY_DIRS": "/none"})
    info = read(write("info.json", run.stdout))
    assert (info["triangles"], info["cameras"], info["variants"]) == (6, ["0"], ["plain"])
    assert info["clips"][0] == {"name": "Walk", "duration": 1} and info["bounds"]["max"][0] == 1.5
    assert b"Walk (1 s)" in limn("info", "a.glb").stdout
