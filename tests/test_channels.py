"""A scene file is loaded once, and only what changes is made again for each frame."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest

from helpers import HEADLIGHT, ROOT, WHITE, Gltf, at, ball, box, limn, radiance, read, scene, square, unlit, write

# What takes no keyframes, or stops making sense when it is scaled.
FIXED = {"output", "animation", "turntable", "views", "indices", "id", "seed", "keys", "random", "matrix", "uvSet"}


def changed(tree, change, key=None):
    """A copy with `change` applied to each number and vector that may have keyframes."""
    def is_number(value):
        return isinstance(value, (int, float)) and not isinstance(value, bool)

    if key in FIXED:
        return tree
    if isinstance(tree, dict):
        return {name: changed(value, change, name) for name, value in tree.items()}
    if is_number(tree) or (isinstance(tree, list) and tree and all(map(is_number, tree))):
        return tree if key in ("instances", "scales", "knotsU", "knotsV") else change(tree)
    return [changed(item, change, key) for item in tree] if isinstance(tree, list) else tree


def nudged(value):
    if isinstance(value, list):
        return [nudged(each) for each in value]
    return value * 0.9 if isinstance(value, float) else value


@pytest.mark.parametrize("path", sorted((ROOT / "scenes").glob("*.json")), ids=lambda path: path.stem)
def test_keyframes_on_every_value_of_an_example_give_the_picture_of_that_frames_values(path):
    plain = json.loads(re.sub(r"(?m)^//.*", "", path.read_text()))
    plain["output"] = {"size": 48}
    plain["animation"] = {"frames": 3, "fps": 1}
    Path("parts").symlink_to(ROOT / "scenes/parts")
    # Objects are measured for `fit` and `stand` as at time 0, so that has the plain values too.
    keyed = changed(plain, lambda value: {"keys": [[0, value], [1, nudged(value)], [2, value]]})
    for name, description in ("plain", plain), ("keyed", keyed):
        described = {**description, "camera": {"position": [3, 3, 6], "target": [0, 0, 0]}, "ground": False}
        limn(write("a.json", described), "--frames", "0-2", "-j", 1, "-o", name + "#.png")
    assert keyed != plain
    assert np.abs(read("keyed2.png") - read("plain2.png")).mean() < 0.01


def fading(start, end):
    return {"keys": [[0, start], [1, end]]}


def last(description):
    return radiance({**description, "animation": {"frames": 2, "fps": 1}}, "--frames", 1)


def test_a_fixed_value_replaces_an_included_files_keyframes():
    write("base.json", {"background": fading("#f00", "#0f0"), "camera": {"position": fading([0, 0, 5], [9, 0, 5])},
                        "fog": {"near": fading(0, 1), "far": 2}, "output": {"exposure": fading(0, 3)}})
    image = last(scene(square(WHITE), include="base.json", background="#00f", fog=False, lights=[HEADLIGHT],
                       output={"exposure": -1}))
    assert list(image[0, 0]) == [0, 0, 1, 1] and at(image)[0] == pytest.approx(0.5, abs=0.01)


def test_children_and_models_follow_a_material_that_changes():
    materials = {"paint": unlit(fading("#f00", "#0f0"))}
    group = {"material": "paint", "children": [{"shape": {"type": "box", "size": 0.4}, "position": [-0.7, 0, 0]}]}
    model = {"model": str(Gltf().save()), "scale": 0.4, "material": "paint"}
    faint = {**model, "position": [0.7, 0, 0], "materials": {"*": {"opacity": 0.5}}}
    image = last(scene(group, model, faint, materials=materials))
    assert [list(at(image, x)) for x in (-0.7, 0, 0.7)] == [[0, 1, 0, 1], [0, 1, 0, 1], [0, 0.5, 0, 0.5]]


def test_an_included_light_and_an_objects_own_both_change():
    write("lamp.json", {"lights": [{"type": "ambient", "color": "#f00", "intensity": fading(0, 0.5)}]})
    own = {"type": "ambient", "color": "#00f", "intensity": fading(0, 0.25)}
    assert at(last(scene(ball(), {"include": "lamp.json", "lights": [own]})))[:3] == pytest.approx([0.5, 0, 0.25])


def test_a_shadow_follows_a_change_of_anything_that_casts_it():
    """Shadow maps are kept from frame to frame while their inputs stay equal."""
    sun = {"direction": [1, 0, -1], "intensity": np.pi * 2**0.5}
    blocker = {**WHITE, "alphaCutoff": 0.5}
    plane = {"normal": [1, 0, 0], "point": fading([-9, 0, 0], [-1, 0, 0])}
    place = {"position": [-2, 0, 2]}
    for objects, more in [([box({**blocker, "alphaCutoff": fading(0.5, 1), "opacity": 0.8}, **place)], {}),
                          ([box(blocker, **place)], {"clipPlanes": [plane]}),
                          ([box(blocker, fading(1, 0.001), position=[-2, 0.3, 2])], {})]:
        described = scene(square(WHITE, 2), *objects, lights=[sun], animation={"frames": 2, "fps": 1}, **more)
        limn(write("a.json", described), "-j", 1, "-o", "#.exr")
        assert [at(read(f"{frame}.exr"))[0] for frame in (0, 1)] == pytest.approx([0, 1], abs=0.02)


@pytest.mark.parametrize("name, words", [("showcase", []), ("showcase", ["--quality", "high"]), ("campfire", [])])
def test_both_device_profiles_give_the_same_picture(name, words):
    def picture(profile):
        return limn(ROOT / f"scenes/{name}.json", "--size", "96x64", "--frames", 0, "-o", "-", *words,
                    env={**os.environ, "LIMN_PROFILE": profile}).stdout

    assert picture("gpu") == picture("llvmpipe")
