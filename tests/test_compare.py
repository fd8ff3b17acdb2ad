import xml.etree.ElementTree as xml
from pathlib import Path

import numpy as np
import pytest

from helpers import ball, box, image_bytes, limn, read, render, scene, write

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
