"""Other programs read what limn writes. `scripts/install-packages readers` installs them."""

import html
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from pytest import approx

from helpers import FRONT, Gltf, at, box, image_bytes, limn, read, scene, square, unlit, write

RED = np.array([0xC0, 0x39, 0x2B]) / 255
CARD = scene(square(unlit("#c0392b"), 2, id=7), camera={**FRONT, "position": [0, 0, 0.75]})
LINEAR_RED = ((RED + 0.055) / 1.055) ** 2.4

# Each file with the value in its middle, as a share of the largest integer where it holds those.
FILES = {
    **{f"color=a.{extension}": RED for extension in ("png", "jpg", "webp", "bmp", "tga")},
    "color=a.exr": LINEAR_RED, "color=a.hdr": LINEAR_RED,
    "depth=a.exr": [0.75] * 3, "depth=a.png": [750 / 65535] * 3, "id=a.png": [7 / 65535] * 3,
    "normal=a.exr": [0, 0, 1], "normal=a.png": [0.5, 0.5, 1], "camera-normal=a.exr": [0, 0, 1],
    "position=a.exr": [1 / 64, 0, 0], "albedo=a.exr": LINEAR_RED, "albedo=a.png": RED,
    "uv=a.exr": [0.5078, 0.5078, 0], "uv=a.png": [0.5078, 0.5078, 0], "flow=a.exr": [0, 0, 0],
}


def needs(program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")


def opencv():
    os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
    return pytest.importorskip("cv2")


def through_opencv(name):
    if name.endswith(".tga"):
        pytest.skip("OpenCV has no reader for TGA")
    image = opencv().imread(name, -1)
    pixel = np.resize(np.atleast_1d(at(image))[:3], 3)[::-1]
    return pixel / (np.iinfo(image.dtype).max if image.dtype.kind == "u" else 1)


def through_imagemagick(name):
    needs("identify")
    words = f"convert {name} -auto-orient -set colorspace sRGB -depth 16 -endian LSB rgb:-".split()
    raw = subprocess.check_output(words)
    return at(np.frombuffer(raw, "<u2").reshape(64, 64, 3)) / 65535


def through_ffmpeg(name):
    if name.endswith(".hdr") and b" hdr " not in subprocess.check_output("ffmpeg -v error -decoders".split()):
        pytest.skip("ffmpeg reads HDR from version 6 on")
    raw = subprocess.check_output(["ffmpeg", "-v", "error", "-i", name, *"-f rawvideo -pix_fmt rgb48le -".split()])
    return at(np.frombuffer(raw, "<u2").reshape(64, 64, 3)) / 65535


@pytest.mark.parametrize("reader", [through_opencv, through_imagemagick, through_ffmpeg])
@pytest.mark.parametrize("output", FILES)
def test_every_image_format(reader, output):
    limn(write("a.json", CARD), "-o", output)
    expected = np.array(FILES[output])
    slack = 2e-5 if expected.max() < 0.012 else 0.02
    assert reader(output.split("=")[1]) == approx(expected, abs=slack)


def test_depth_keeps_its_z_and_flow_opens_in_opencv():
    limn(write("a.json", CARD), "-o", "depth=d.exr", "-o", "flow=f.flo")
    assert re.findall(r"(\w+), 32-bit", subprocess.check_output(["exrheader", "d.exr"], text=True)) == ["X", "Y", "Z"]
    assert opencv().imread("d.exr", opencv().IMREAD_ANYDEPTH)[32, 32] == 0.75
    assert opencv().readOpticalFlow("f.flo").shape == (64, 64, 2)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_video_is_tagged_and_opens_in_opencv(name):
    limn(write("a.json", {**CARD, "animation": {"frames": 3}}), "-o", name)
    probed = subprocess.check_output(f"ffprobe -v error -of json -show_streams {name}".split())
    stream = json.loads(probed)["streams"][0]
    tags = [stream[f"color_{tag}"] for tag in ("space", "primaries", "transfer", "range")]
    assert tags == ["bt709", "bt709", "iec61966-2-1", "tv"]
    assert opencv().VideoCapture(name).read()[1].shape == (64, 64, 3)


@pytest.mark.parametrize("name, fps", [("a.gif", 50), ("a.gif", 60), ("a.gif", 120), ("a.webp", 120)])
def test_a_fast_animation_keeps_its_speed_in_a_browser(name, fps):
    limn(write("a.json", scene(box({}), camera={})), "--turntable", fps, "--fps", fps, "-o", name)
    delays = [frame.load() and frame.info["duration"] for frame in ImageSequence.Iterator(Image.open(name))]
    assert min(delays) > 10 and sum(delays) == approx(1000, abs=21)


def test_nerfstudio_gets_only_depth_in_millimetres():
    words = [write("a.json", CARD), "-o", "cameras=t.json", "-o", "depth=d.exr"]
    limn(*words)
    frame = read("t.json")["frames"][0]
    assert "depth_file_path" not in frame and frame["float_depth_file_path"] == "d.exr"
    limn(*words, "-o", "depth=d.png")
    assert read("t.json")["frames"][0]["depth_file_path"] == "d.png"


@pytest.mark.parametrize("images, cameras, folder", [
    ("{name}/images/{view}.png", "{name}/sparse", "duck/images"),
    ("images/{name}/{view}/a.png", "sparse", "images/duck"),
    ("{size}/{name}_{view}.png", "{size}/sparse", "8x8")])
def test_colmap_finds_the_images(images, cameras, folder):
    limn(Gltf().save("duck.glb"), "--size", 8, "--view", "0,0", "--view", "9,0",
         "-o", images, "-o", f"cameras={cameras}")
    sparse = Path(cameras.format(name="duck", size="8x8"))
    names = [line.split()[-1] for line in (sparse / "images.txt").read_text().splitlines()[1::2]]
    assert len(names) == 2 and all(Path(folder, name).is_file() for name in names)
    needs("colmap")
    subprocess.run(["colmap", "image_undistorter", "--image_path", folder, "--input_path", sparse,
                    "--output_path", "u"], check=True)
    assert all(Path("u/images", name).is_file() for name in names)


def test_python_opens_names_that_are_not_utf8():
    name = os.fsdecode(b"caf\xe9 \xe6\x97\xa5")
    limn(Gltf().save(f"{name}.glb"), "--size", 8, "-o", "{name}.png", "-o", "coco=c.json", "-o", "cameras=t.json")
    assert read("c.json")["images"][0]["file_name"] == read("t.json")["frames"][0]["file_path"] == f"{name}.png"


PROBE = """<script>addEventListener("load", () => {
  const [slider, top] = [document.querySelector("input"), document.querySelector(".wipe img + img")];
  top.scrollIntoView();
  const box = top.getBoundingClientRect();
  const shown = value => {
    slider.value = value;
    slider.dispatchEvent(new Event("input", {bubbles: true}));
    return document.elementFromPoint(box.left + box.width / 2, box.top + 9).alt;
  };
  document.title = JSON.stringify({
    shown: [shown(10), shown(90)], loaded: [...document.images].every(image => image.naturalWidth == 8),
    index: [...document.querySelectorAll("li a")].map(link => document.querySelector(link.hash + " h2").textContent)});
});</script>"""


def test_the_report_in_a_browser():
    needs("chromium")
    for name, level in {"a-slight": 110, "<b>-worst": 250, "c-same": 100, "d-middling": 160}.items():
        write(f"expected/{name}.png", image_bytes(np.full((8, 8), 100)))
        write(f"actual/{name}.png", image_bytes(np.full((8, 8), level)))
    limn("compare", "expected", "actual", "--html", "r.html", status=1)
    page = write("probed.html", Path("r.html").read_text() + PROBE).resolve()
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update " \
            "--disable-sync --disable-quic --user-data-dir=profile --dump-dom".split()
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    dom = subprocess.check_output(["chromium", *flags, *as_root, page.as_uri()], text=True)
    assert json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1])) == {
        "shown": ["Actual", "Expected"], "loaded": True, "index": ["<b>-worst.png", "d-middling.png", "a-slight.png"]}
