"""`fit`, `stand`, poses and classes, and shorthands under `--set`."""

import numpy as np
import pytest
from pytest import approx

from helpers import QUAD, Gltf, at, ball, box, floor, image_bytes, limn, radiance, read, refused, render, scene, square
from helpers import unlit, write


def labels(description, *words):
    return render(description, *words, to="labels.json", pass_="labels")["objects"]


@pytest.mark.parametrize("more", [{}, {"up": "z"}, {"ids": "node"}, {"ids": "instance", "instances": [[1, 2, 3]]}])
def test_a_pose_carries_the_files_vertices_to_the_world(more):
    thing = {"model": str(Gltf().save()), "fit": 3, "stand": True, "rotation": [20, 30, 40], "position": [1, 2, 0]}
    [label] = labels(scene(thing | more))
    corners = (np.c_[QUAD, np.ones(4)] @ np.transpose(label["pose"]))[:, :3]
    assert corners.min(0) == approx(label["box3d"]["min"]) and corners.max(0) == approx(label["box3d"]["max"])


@pytest.mark.parametrize("more", [
    {"rotation": [90, 0, 0]}, {"rotation": [10, 20, 130], "fit": 2}, {"scale": [1, -2, 1]},
    {"rotation": {"random": [[0, 0, 0], [360, 360, 360]]}},
    {"instances": [{"rotation": [70, 0, 0]}, {"rotation": [0, 0, 200]}], "ids": "instance"}])
def test_a_turned_object_stands_on_its_floor(more):
    for label in labels(scene(box(size=[1, 2, 3], stand=True, position=[0, 0.25, 0], **more))):
        assert label["box3d"]["min"][1] == approx(0.25)


@pytest.mark.parametrize("placing, rise", [({"stand": True}, 2), ({"fit": 0.5}, 1), ({"fit": 0.5, "stand": True}, 1)])
def test_a_childs_animation_survives(placing, rise):
    film = scene({**placing, "children": [box(position={"keys": [[0, [0, 0, 0]], [1, [0, 2, 0]]]})]})
    before, after = (labels(film, "--time", time)[0]["box3d"]["min"][1] for time in (0, 1))
    assert after - before == approx(rise)


def test_random_sizes_are_fitted_and_a_growing_shape_stays_on_the_floor():
    drawn = {"fit": 1, "children": [box({"roughness": {"random": [0, 1]}}, {"random": [1, 9]})]}
    grows = ball(radius={"keys": [[0, 0.1], [1, 1]]}, stand=True)
    first, second = labels(scene(drawn, grows, animation={"frames": 9}), "--frames", 7)
    assert first["box3d"]["size"] == approx([1, 1, 1]) and second["box3d"]["min"][1] == approx(0)


def test_fit_takes_an_objects_lights_along():
    def lit(size, height, **more):
        return radiance(scene(floor(size=size, lights=[{"type": "point", "position": [height, height, 0]}], **more),
                              camera={"orbit": {"distance": 3}}))

    assert lit(20, 5, fit=2) == approx(lit(2, 0.5), abs=1e-3)


def test_copies_share_a_class_and_models_fall_back_to_their_files():
    ducks = {"model": str(Gltf().save("in/birds/duck.glb")), "ids": "instance", "instances": [[-1, 0, 0], [1, 0, 0]]}
    placed = {"children": [{"model": str(Gltf().save("in/cow.glb"))}]}
    named = square(name="tile", ids="instance", instances=[[0, 1, 0]])
    assert sorted(label["class"] for label in labels(scene(ducks, placed, named))) == ["cow", "duck", "duck", "tile"]
    limn("in", "--size", 8, "-o", "coco=c.json")
    assert [category["name"] for category in read("c.json")["categories"]] == ["birds/duck", "cow"]


MIRROR = ball({"metallic": 1, "roughness": 0})
TURNED_SKY = {"environment": {"file": "parts/a.png", "rotation": 90}}
SIDE_VIEW = {"position": [5, 0, 0], "target": [0, 0, 0]}


@pytest.mark.parametrize("short, change, long", [
    ({"turntable": 4}, "/turntable/mode=spin", {"turntable": {"frames": 4, "mode": "spin"}}),
    ({"environment": "parts/a.png"}, "/environment/rotation=90", TURNED_SKY),
    ({"include": "parts/sky.json"}, "/environment/rotation=90", TURNED_SKY),
    ({"environment": "none"}, "/environment/rotation=90", {"environment": "none"}),
    ({"output": {"size": 20}}, "/output/size/1=10", {"output": {"size": [20, 10]}}),
    ({"objects": [box(scale=0.5)]}, "/objects/0/scale/1=2", {"objects": [box(scale=[0.5, 2, 0.5])]}),
    ({"camera": "side", "cameras": {"side": SIDE_VIEW}}, "/camera/fov=60", {"camera": {**SIDE_VIEW, "fov": 60}}),
    ({"objects": [box("paper")], "include": "parts/sky.json"}, "/objects/0/material/opacity=0.5",
     {"objects": [box(unlit(colorMap="parts/a.png", opacity=0.5))]}),
    ({"objects": [box(unlit(colorMap="parts/a.png"))]}, "/objects/0/material/colorMap/repeat=2",
     {"objects": [box(unlit(colorMap={"file": "parts/a.png", "repeat": 2}))]}),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_shorthand_is_written_out_before_it_is_changed(short, change, long):
    write("parts/a.png", image_bytes([[[255, 0, 0], [0, 255, 0], [0, 0, 255], [9, 9, 9]]] * 2))
    write("parts/sky.json", {"environment": "a.png", "materials": {"paper": unlit(colorMap="a.png")}})
    changed = limn(write("a.json", scene(MIRROR) | short), "--set", change, "-o", "-").stdout
    assert changed == limn(write("b.json", scene(MIRROR) | long), "-o", "-").stdout


def test_a_value_with_no_parts_is_not_discarded():
    assert "has no part" in refused(write("a.json", scene(square())), "--set", "/objects/0/material/color/0=1")


def test_a_pass_sees_the_frames_time_under_motion_blur():
    clock = {"source": "void pixel(inout vec4 color, vec2 uv) { color = vec4(vec3(time), 1.0); }"}
    film = scene(square(position={"keys": [[0, [0, 0, 0]], [1, [1, 0, 0]]]}), passes=[clock], animation={"fps": 2})
    assert at(render(film, "--frames", 1, "--quality", "high", "--samples", 4, "--set", "/camera/shutter=1"))[0] == 188
