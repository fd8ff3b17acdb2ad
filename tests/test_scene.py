import json

import jsonschema
import numpy as np
import pytest
from pytest import approx

from helpers import ABOVE, FRONT, HEADLIGHT, ROOT, WHITE, Gltf, area, at, ball, box, centroid, data, floor
from helpers import image_bytes, limn, radiance, read, render, scene, square, unlit, write

EXAMPLES = sorted((ROOT / "scenes").glob("*.json"))


def place_of(description, *words):
    return (centroid(render(description, *words)[..., 3]) - 32) / [32, -32]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_every_example_renders_and_fits_the_schema(example):
    limn(
        example,
        "--size",
        "120x90",
        "--set",
        "/output/crop=[0,0,120,75]",
        "--frames",
        0,
        "--strict",
        "-o",
        "out.png",
    )
    assert len(np.unique(read("out.png").reshape(-1, 4), axis=0)) > 20
    text = "".join(line for line in example.read_text().splitlines() if not line.startswith("//"))
    jsonschema.validate(json.loads(text), json.loads(limn("schema").stdout))


def test_the_schema_describes_everything_and_refuses_what_the_loader_does():
    schema = json.loads(limn("schema").stdout)
    for table in [schema, *schema["$defs"].values()]:
        assert all(each["description"] for each in table["properties"].values())
    for wrong in [{"objets": []}, {"camera": {"fov": "wide"}}, {"objects": [{"shape": {"type": "box", "radius": 1}}]}]:
        assert not jsonschema.Draft202012Validator(schema).is_valid(wrong)
        limn("validate", write("a.json", wrong), status=2)


def test_transforms_compose():
    child = ball(unlit(), 0.1, position=[1, 0, 0])
    parent = {"position": [0.25, 0, 0], "scale": 0.5, "children": [child]}
    assert place_of(scene({**parent, "rotation": [0, 0, 90]})) == approx([0.25, 0.5], abs=0.01)
    assert place_of(scene({**parent, "rotation": [90, 90, 0]})) == approx([0.25, 0.5], abs=0.01)
    assert place_of(scene({**parent, "rotation": [0, 0, 1, 0]})) == approx([-0.25, 0], abs=0.01)
    shear = [0.5, 0.25, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0.25, 0, 1]
    assert place_of(scene({"matrix": shear, "children": [child]})) == approx([0.5, 0.5], abs=0.01)


@pytest.mark.parametrize("ease, x", [("step", 0), ("linear", 0.2), ("in", 0.05), ("out", 0.35), ("inOut", 0.125)])
def test_eases(ease, x):
    moving = square(size=0.25, position={"keys": [[0, [0, 0, 0]], [2, [0.8, 0, 0]]], "ease": ease})
    assert place_of(scene(moving), "--time", 0.5)[0] == approx(x, abs=0.01)


@pytest.mark.parametrize("loop, value", [(False, 1), (True, 0.25), ("mirror", 0.75)])
def test_loops_and_keyed_colours(loop, value):
    keyed = square(unlit({"keys": [[0, "#000"], [1, "#fff"]], "loop": loop}))
    assert at(radiance(scene(keyed, animation={"frames": 8, "fps": 4}), "--frames", 5))[0] == approx(value)


def test_720_degrees_are_two_turns_and_shapes_take_keys():
    arm = {
        "rotation": {"keys": [[0, [0, 0, 0]], [8, [0, 0, 720]]]},
        "children": [ball(unlit(), 0.1, position=[0.5, 0, 0])],
    }
    assert place_of(scene(arm), "--time", 5) == approx([0, 0.5], abs=0.01)
    assert area(render(scene(square(size={"keys": [[0, 1], [1, 2]]})), "--time", 0.5)) == approx(2.25)


def test_random_ranges_follow_the_seed_and_the_frame():
    drawn = scene(square(unlit({"random": [[0.2, 0, 0], [0.4, 0, 0]]})), animation={"frames": 9})
    reds = [
        at(radiance(drawn, "--frames", frame, "--seed", seed))[0] for frame, seed in [(3, 1), (3, 1), (4, 1), (3, 2)]
    ]
    assert reds[0] == reds[1] and len(set(reds)) == 3 and all(0.2 <= red <= 0.4 for red in reds)


def test_an_inline_mesh_morphs_and_survives_degenerate_triangles():
    shape = {
        "type": "mesh",
        "positions": [0, 0, 0, 0.5, 0, 0, 0, 1, 0],
        "indices": [[0, 1, 2], [0, 0, 1], [2, 2, 2]],
        "morphs": [{"positions": [[0, 0, 0], [0.5, 0, 0], [0, 0, 0]]}],
    }
    morphed = scene({"shape": shape, "weights": [0.5], "material": WHITE}, lights=[HEADLIGHT])
    assert area(render(morphed)) == approx(0.375, abs=0.01) and at(radiance(morphed), 0.1, 0.1)[0] == approx(1)


def test_lines_points_and_wireframes_have_their_size_in_pixels():
    def stroke(mode, **material):
        shape = {"type": "mesh", "mode": mode, "positions": [[-0.5, -0.3, 0], [0.3, 0.3, 0]]}
        return render(scene({"shape": shape, "material": material}))

    assert area(stroke("lines", lineWidth=4)) * 1024 == approx(32 * 4 + np.pi * 4, rel=0.03)
    assert area(stroke("points", pointSize=10)) * 1024 == approx(2 * np.pi * 25, rel=0.03)
    assert len(np.unique(stroke("lines")[..., 3])) > 3
    wires = render(scene(square(unlit(wireframe=True, lineWidth=2))))
    assert at(wires, 0.48, 0.1)[3] == 255 and at(wires, -0.25, 0.25)[3] == 0


def test_text_terrain_and_sprites():
    letter = render(scene({"shape": {"type": "text", "text": "O", "size": 2}, "material": unlit()}))
    assert at(letter)[3] == 0 and at(letter, 0.58)[3] == 255
    write("h.png", image_bytes([[0, 255]] * 2))
    slope = data(scene({"shape": {"type": "terrain", "file": "h.png", "size": [2, 1, 2]}}, camera=ABOVE), "position")
    assert slope[..., 1] == approx(slope[..., 0] / 2, abs=1e-4)
    sprite = scene({"shape": {"type": "sprite"}, "material": unlit()})
    assert area(render(sprite, "--view", "70,40")) == approx(1)


def test_particles_follow_their_physics():
    emitter = {"count": 500, "lifetime": 1, "velocity": [0.8, 0, 0], "gravity": [0, -1.2, 0], "spread": 0}
    dots = scene({"particles": emitter, "shape": {"type": "sprite", "size": 0.03}, "material": unlit()})
    image = render(dots, "--time", 0.25)
    assert at(image, 0.4, -0.15)[3] > 0 and at(image, 0.72, -0.486)[3] > 0 and at(image, 0.4, 0.1)[3] == 0
    assert (image == render(dots, "--time", 3.25)).all()


@pytest.mark.parametrize(
    "layout, count",
    [
        ([[0, 0, 0], {"position": [0.5, 0, 0]}], 2),
        ({"type": "grid", "count": [3, 1, 2], "spacing": 0.5}, 6),
        ({"type": "ring", "count": 7, "radius": 0.7}, 7),
        ({"type": "scatter", "count": 5, "size": [1.6, 0, 1.6]}, 5),
    ],
)
def test_instances_get_their_own_ids(layout, count):
    ids = data(scene(ball(radius=0.06, instances=layout, ids="instance"), camera=ABOVE), "id")
    assert list(np.unique(ids)) == [0, *range(2, 2 + count)]


def test_a_hundred_thousand_instances():
    tiles = floor(unlit(), 1 / 128, instances={"type": "grid", "count": [400, 1, 250], "spacing": 1 / 128})
    assert area(render(scene(tiles, camera={**ABOVE, "height": 4}))) * 4 == approx(1e5 / 128**2, rel=0.02)


def test_levels_of_detail_go_by_size_on_screen():
    thing = square(unlit("#f00"), details=[{"below": 20, "shape": {"type": "plane"}, "material": unlit("#0f0")}])
    assert [at(render(scene(thing), "--size", size))[1] for size in (44, 36)] == [0, 255]


def test_includes_merge_and_nest():
    write("parts/dot.json", {"materials": {"m": unlit("#0f0")}, "background": "#00f", "objects": [square("m", 0.5)]})
    merged = render(scene(square("m", 0.5, position=[-0.6, 0, 0]), include="parts/dot.json"))
    assert at(merged)[1] == at(merged, -0.6)[1] == merged[0, 0, 2] == 255
    assert place_of(scene({"include": "parts/dot.json", "position": [0.5, 0, 0]})) == approx([0.5, 0])


def test_a_model_is_fitted_stood_recoloured_and_trimmed():
    model = Gltf()
    model.material["name"] = "paint"
    model["nodes"].append({"name": "extra", "mesh": 0, "translation": [5, 0, 0]})
    model["scenes"][0]["nodes"].append(1)
    use = {
        "model": str(model.save()),
        "hide": ["extra"],
        "fit": 0.5,
        "stand": True,
        "materials": {"paint": {"color": "#f00"}},
    }
    assert place_of(scene(use)) == approx([0, 0.25])
    assert list(at(read("out.png"), 0, 0.25)) == [255, 0, 0, 255] and area(read("out.png")) == approx(0.25)


def test_procedural_textures_and_filters():
    def picture(texture):
        return render(scene(square(unlit(colorMap=texture), 2)))[..., 0]

    assert picture({"type": "checker", "squares": 2})[16, [16, 48]].tolist() == [0, 255]
    assert picture({"type": "gradient", "angle": 90})[5] == approx(np.arange(64) * 4 + 2, abs=2)
    assert picture({"type": "noise"}).mean() == approx(128, abs=12)
    write("t.png", image_bytes([[0, 255]]))
    assert len(np.unique(picture({"file": "t.png", "filter": "nearest"}))) == 2 < len(np.unique(picture("t.png")))
    squeezed = {"type": "checker", "squares": 2, "repeat": [8, 1], "offset": [0, 0.25]}
    stripes = np.tile([0] * 4 + [255] * 4, (64, 8))
    write("s.png", image_bytes(stripes))
    contrast = [
        np.ptp(picture({"file": "s.png", "repeat": [1, 12], "filter": name})[9])
        for name in ("trilinear", "anisotropic")
    ]
    assert contrast[1] > contrast[0] + 30 and np.ptp(picture(squeezed)) == 255


def test_height_maps():
    ramp = {"type": "gradient", "angle": 90}
    assert at(data(scene(square({"bumpMap": ramp, "bumpScale": 1})), "normal")) == approx([-0.707, 0, 0.707], abs=0.1)
    write("half.png", image_bytes([[153]]))
    assert at(data(scene(square({"displacementMap": "half.png", "displacementScale": 1})), "depth")) == approx(4.4)
    sunken = square(unlit(colorMap=ramp, parallaxMap="half.png", parallaxScale=0.5))
    assert at(render(scene(sunken), "--view", "45,0"))[0] / 255 == approx(0.52 - 0.2, abs=0.01)


def test_light_specular_and_environment_maps():
    write("grey.png", image_bytes([[188]]))
    assert at(radiance(scene(square({**WHITE, "lightMap": "grey.png"}), lights=[])))[0] == approx(0.5, abs=0.01)
    mirror = unlit(environmentMap="grey.png", reflectivity=0.5)
    assert at(radiance(scene(square(mirror), lights=[])))[0] == approx(0.75, abs=0.01)
    shiny = {"type": "phong", "color": "#000", "specularColor": "#fff", "shininess": 8, "specularMap": "grey.png"}
    assert at(radiance(scene(square(shiny), lights=[HEADLIGHT])))[0] == approx(2 * 188 / 255, abs=0.01)


@pytest.mark.parametrize("cull, depth", [("auto", 4.5), ("front", 5.5)])
def test_culling(cull, depth):
    assert at(data(scene(box({"cull": cull})), "depth")) == approx(depth)


def test_a_vertex_function_moves_colour_data_and_shadow():
    shader = {"source": "void vertex(inout Vertex v) { v.position.x += shift * time; }", "uniforms": {"shift": 0.25}}
    raised = floor({**WHITE, "shader": shader}, 0.2, position=[0, 0.5, 0], id=7)
    lit = scene(raised, floor(), camera=ABOVE, lights=[{"direction": [0, -1, 1]}])
    assert at(data(lit, "id", "--time", 2), 0.5) == 7
    image = radiance(lit, "--time", 2)
    assert at(image, 0.5, -0.5)[0] == 0 and at(image, 0, -0.5)[0] > 0.2


def test_a_surface_function_feeds_the_lighting_and_may_use_any_name():
    write(
        "s.glsl",
        "uniform float time;\nconst float PI = 0.5;\nfloat saturate(float x) { return x; }\n"
        "void surface(inout Surface s) { s.color = tint * PI * grain(s.uv).r; s.alpha = step(0.0, s.position.x); }",
    )
    shader = {
        "file": "s.glsl",
        "uniforms": {"tint": {"keys": [[0, "#000"], [1, "#0f0"]]}},
        "textures": {"grain": {"type": "checker", "colors": ["#fff", "#fff"]}},
    }
    image = radiance(scene(square({**WHITE, "shader": shader, "alphaCutoff": 0.5}), lights=[HEADLIGHT]), "--time", 1)
    assert at(image, 0.25) == approx([0, 0.5, 0, 1]) and at(image, -0.25)[3] == 0


def test_a_compile_error_names_the_users_line():
    write("s.glsl", "// one\nvoid surface(inout Surface s) {\n  s.color = nothing;\n}\n")
    errors = limn(write("a.json", scene(square({"shader": "s.glsl"}))), status=2).errors
    assert "s.glsl:3:" in errors and "nothing" in errors


def test_shader_backgrounds_and_passes():
    sky = {"source": "void pixel(inout vec4 c, vec2 uv) { c.rgb = vec3(step(0.5, uv), resolution.x / 64.0); }"}
    flip = {"source": "void pixel(inout vec4 c, vec2 uv) { c = image(1.0 - uv); }"}
    assert list(render(scene(background={"shader": sky}))[0, -1]) == [255, 0, 255, 255]
    assert list(render(scene(background={"shader": sky}, passes=[flip]))[0, -1]) == [0, 255, 255, 255]


def test_gradient_and_image_backgrounds():
    assert render(scene(background={"gradient": ["#000", "#fff"]}))[:, 3, 0] == approx(np.arange(64) * 4 + 2, abs=2)
    write("wide.png", image_bytes([[0, 100, 200, 255]]))
    row = render(scene(background={"image": {"file": "wide.png", "filter": "nearest"}}))[9, :, 0]
    assert sorted(set(row)) == [100, 200]


@pytest.mark.parametrize("fog, kept", [({"near": 1, "far": 9}, 0.5), ({"density": 0.2}, np.exp(-1))])
def test_fog(fog, kept):
    assert at(radiance(scene(square(), fog={**fog, "color": [0, 0, 1]})))[:3] == approx([kept, kept, 1], abs=1e-4)


def test_bloom_spreads_only_the_light_above_its_threshold():
    def total(value, **settings):
        return radiance(scene(square({"emissive": [value] * 3}, 0.25), lights=[], **settings))[..., 0].sum()

    assert total(5, bloom={"strength": 0.5}) == approx(64 * (5 + 2), rel=0.01)
    assert total(0.9, bloom=True) == approx(total(0.9))


def test_dithering_keeps_the_mean():
    image = render(scene(background="#404040", output={"dither": 2}))[..., 0]
    assert set(image.ravel()) == {0, 255} and image.mean() == approx(64, abs=1)


def test_clip_planes_and_masks():
    assert area(render(scene(square(), clipPlanes=[{"normal": [1, 0, 0], "point": [0.25, 0, 0]}]))) == approx(0.25)
    hole = square(size=0.5, cutsMask="hole", position=[0, 0, -1])
    assert area(render(scene(square(showsIn="hole"), hole))) == approx(0.25)
    assert area(render(scene(square(unlit(opacity=0.99999), hidesIn="hole"), hole))) == approx(0.75)
    assert (data(scene(square(showsIn="hole"), hole), "id") == 1).sum() == 256


def test_a_stage_takes_a_model_and_set_reaches_anything():
    write("stage/s.json", scene(camera=FRONT, background="#123"))
    limn(Gltf().save(), "--scene", "stage/s.json", "--set", "/objects/0/scale=0.5", "--set", "/output/tonemap=none")
    assert (read("model.png")[..., 0] == 255).sum() == 256 and list(read("model.png")[0, 0]) == [17, 34, 51, 255]
