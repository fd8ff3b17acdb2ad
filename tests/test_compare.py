import os
import re
import shlex
import xml.etree.ElementTree as xml
from pathlib import Path

import numpy as np
import pytest

from helpers import ROOT, Gltf, ball, box, image_bytes, limn, read, render, scene, write

THINGS = [ball({"color": "#c33"}, 0.5), box({}, 0.5, position=[0.6, -0.6, 0], rotation=[20, 30, 10])]


def picture(name, *more, **settings):
    return render(scene(*THINGS, *more, **settings), "--size", 200, to=name)


def test_rounding_noise_and_shifted_samples_pass():
    image = picture("a.png")
    write(
        "b.png",
        image_bytes(np.clip(image + np.random.default_rng(0).integers(-1, 2, image.shape) * [1, 1, 1, 0], 0, 255)),
    )
    limn("compare", "a.png", "b.png")
    render(scene({"position": [0.001, 0.0013, 0], "children": THINGS}), "--size", 200, to="b.png")
    limn("compare", "a.png", "b.png")
    limn("compare", "a.png", "b.png", "--exact-edges", status=1)


@pytest.mark.parametrize("background", ["transparent", "#888"])
def test_a_small_missing_object_fails_unless_it_is_masked_or_allowed(background):
    picture("a.png", ball({"color": "#468"}, 0.016, position=[-0.8, 0.8, 0]), background=background)
    picture("b.png", background=background)
    limn("compare", "a.png", "b.png", "--diff", "diff.png", status=1)
    assert list(read("diff.png")[20, 20]) == [255, 0, 0, 255]
    write("mask.png", image_bytes(np.pad(np.full((40, 40), 255), (0, 160))))
    limn("compare", "a.png", "b.png", "--ignore", "mask.png")
    limn("compare", "a.png", "b.png", "--max-pixels", 30)


def test_a_slight_change_of_all_the_picture_fails():
    write("a.png", image_bytes(np.full((9, 9), 100)))
    limn("compare", "a.png", write("b.png", image_bytes(np.full((9, 9), 104))), status=1)


def test_depth_images_are_compared_with_all_their_bits():
    for name, z in ("a.png", 0), ("b.png", -0.1):
        limn(write("a.json", scene(box(size=3, position=[0, 0, z]))), "-o", f"depth={name}")
    limn("compare", "a.png", "b.png", status=1)


def test_folders_and_reports_escape_names():
    black, white = (image_bytes(np.full((8, 8), value)) for value in (0, 255))
    for path, content in {
        "a/same.png": black,
        "b/same.png": black,
        "a/in/<b>&.png": black,
        "b/in/<b>&.png": white,
        "a/gone.png": black,
        "a/size.png": black,
        "b/size.png": image_bytes([[0]]),
    }.items():
        write(path, content)
    limn("compare", "a", "b", "--json", "r.json", "--junit", "r.xml", "--html", "r.html", "--diff", "d", status=1)
    assert (read("r.json")["passed"], read("r.json")["failed"]) == (1, 3)
    assert [case.get("name") for case in xml.parse("r.xml").iter("testcase") if len(case)][1] == "in/<b>&.png"
    page = Path("r.html").read_text()
    assert "<b>" not in page and page.count("data:image/png;base64,") == 6 and Path("d/in/<b>&.png").exists()


def test_render_against_references():
    write("a.json", scene(*THINGS))
    words = ["a.json", "--turntable", 2, "-o", "out/#.png", "--reference", "expected"]
    assert "--update" in limn(*words, status=1).errors
    limn(*words, "--update")
    limn(*words)
    limn(*words, "--background", "#f00", "--junit", "r.xml", status=1)
    assert xml.parse("r.xml").find("testsuite").get("failures") == "2"


def reported_failures():
    cases = [case.get("name") for case in xml.parse("r.xml").iter("testcase") if len(case)]
    assert cases == [image["name"] for image in read("r.json")["images"] if not image["passed"]]
    assert f"<h1>{len(cases)} of" in Path("r.html").read_text()
    return cases


def test_broken_and_deleted_models_and_corrupt_references_are_in_the_reports():
    for name in "abc":
        Gltf().save(f"in/{name}.glb")
    words = ["in", "--size", 8, "-o", "out/{name}.png", "--reference", "expected"]
    reports = ["--json", "r.json", "--junit", "r.xml", "--html", "r.html"]
    limn(*words, "--update")
    write("in/a.glb", "glTF")
    limn(*words, *reports, status=2)
    assert reported_failures() == ["in/a.glb"]
    os.remove("in/a.glb")
    limn(*words, *reports, status=1)
    assert reported_failures() == ["expected/a.png"]
    limn(*words, "--shard", "0/2", status=1)
    os.remove("expected/a.png")
    limn(*words, "--shard", "0/2")
    write("expected/b.png", "\x89PNG")
    limn(*words, *reports, status=2)
    assert reported_failures() == ["in/b.glb"]
    limn("compare", "expected", "out", *reports, status=2)
    assert reported_failures() == ["a.png", "b.png"]
    limn(*words, "--update")
    limn(*words)


def test_any_name_leaves_the_junit_file_readable():
    write("a/\uffff\ufffe\x01" + os.fsdecode(b"\xff.png"), image_bytes([[0]]))
    os.mkdir("b")
    limn("compare", "a", "b", "--junit", "r.xml", status=1)
    assert xml.parse("r.xml").find(".//testcase").get("name") == "\\uffff\\ufffe\\x01\ufffd.png"


def lid(change=None):
    """A square with another beneath it, a variant and two clips."""
    def paint(name):
        return {"pbrMetallicRoughness": {"baseColorFactor": [1, int(change == name), 0, 1]}}

    model = Gltf(paint("top"))
    model["materials"] += [paint("underside"), paint("variant")]
    model["meshes"].append({"primitives": [{**model.primitive, "material": 1}]})
    model["extensions"] = {"KHR_materials_variants": {"variants": [{"name": "plain"}, {"name": "fancy"}]}}
    model.primitive["extensions"] = {"KHR_materials_variants": {"mappings": [{"material": 2, "variants": [1]}]}}
    half = 0.5**0.5
    model["nodes"] = [
        {"children": [1, 2], "scale": [100 if change == "scale" else 1] * 3},
        {"mesh": 0, "rotation": [-half, 0, 0, half]}, {"mesh": 1, "rotation": [half, 0, 0, half]}]
    model["nodes"][0]["translation"] = [0, 0.2 if change == "pivot" else 0, 0]
    model.animate({"node": 1, "path": "translation"}, [[0, 0, 0], [0, 1, 0]], name="open")
    model.animate({"node": 1, "path": "scale"}, [[1, 1, 1], [0.2 if change == "clip" else 0.6] * 3], name="shrink")
    return model


@pytest.mark.parametrize("change", [None, "underside", "variant", "scale", "pivot", "clip"])
def test_the_regression_recipe_catches(change):
    page = (ROOT / "docs/recipes.md").read_text().replace("\\\n", "").replace("256", "32")
    update, check = (shlex.split(line)[1:] for line in re.findall(r"(?m)^limn .*--reference.*", page))
    lid().save("models/lid.glb")
    limn(*update)
    lid(change).save("models/lid.glb")
    limn(*check, status=0 if change is None else 1)
