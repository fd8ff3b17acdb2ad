import io
import json
import os
import resource
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence
from pytest import approx

from helpers import FRONT, LIMN, Gltf, at, ball, box, busy_model, data, floor, limn, read, render, scene, square, unlit
from helpers import write

PINHOLE = {"position": [1, 2, 4], "target": [0, 0, 0], "intrinsics": {"fx": 90, "fy": 70, "cx": 28, "cy": 37}}
SLIDING = square(unlit("#c0392b"), position={"keys": [[0, [0, 0, 0]], [1, [0.5, 0.25, 0]]]})
FILM = scene(SLIDING, animation={"frames": 6, "fps": 8})
CENTRES = np.dstack(np.meshgrid(np.arange(64) + 0.5, np.arange(64) + 0.5))


def project(cameras, index, points):
    inside = np.dstack([points, np.ones((64, 64))]) @ np.linalg.inv(cameras["frames"][index]["transform_matrix"]).T
    divisor = -inside[..., 2:3] if cameras["camera_model"] == "OPENCV" else 1
    pixels = inside[..., :2] / divisor * [cameras["fl_x"], -cameras["fl_y"]] + [cameras["cx"], cameras["cy"]]
    return pixels, -inside[..., 2]


@pytest.mark.parametrize(
    "extension, corner", [("png", 0), ("webp", 0), ("tga", 0), ("npy", 0), ("JPEG", 255), ("bmp", 255)]
)
def test_image_formats(extension, corner):
    image = render(scene(SLIDING), to=f"out.{extension}")
    assert at(image)[:3] == approx([0xC0, 0x39, 0x2B], abs=3)
    assert image[0, 0, 3] == corner and (corner == 0 or image[0, 0, 0] == 255)


def test_deep_formats_settings_and_standard_output():
    limn(write("a.json", scene(square(unlit([0.2, 3, 0.0005])))), "-o", "a.hdr", "-o", "a.png", "--bits", 16)
    raw = subprocess.check_output("ffmpeg -v error -i a.png -f rawvideo -pix_fmt rgba64le -".split())
    assert list(at(np.frombuffer(raw, "<u2").reshape(64, 64, 4))) == approx([31754, 65535, 423, 65535], abs=1)
    assert render(scene(background="environment"), "--env", "a.hdr", "--view", "left", to="b.exr")[9, 9, 1] == 3
    write("b.json", scene(ball({})))
    fast, small = (limn("b.json", "-o", "-", "--compression", level).stdout for level in (1, 9))
    assert len(small) < len(fast) and Image.open(io.BytesIO(small)).tobytes() == Image.open(io.BytesIO(fast)).tobytes()
    assert len(limn("b.json", "-o", "-.jpg", "--lossy-quality", 10).stdout) < len(limn("b.json", "-o", "-.jpg").stdout)


@pytest.mark.parametrize("quality", ["draft", "high"])
@pytest.mark.parametrize("camera", [PINHOLE, {**FRONT, "position": [1, 2, 4]}], ids=["pinhole", "orthographic"])
def test_depth_position_flow_and_cameras_agree(quality, camera):
    write("a.json", scene(ball(radius=0.5), floor(size=2000, position=[0, -0.5, 0]), camera=camera))
    passes = [word for name in ("depth", "position", "flow") for word in ("-o", f"{name}={name}#.npy")]
    limn("a.json", "--turntable", 90, "--frames", "0-1", "--quality", quality, *passes, "-o", "cameras=c.json")
    cameras, depth, position = read("c.json"), read("depth0.npy"), read("position0.npy")
    seen = (depth > 0) & (depth < 20)
    pixels, depths = project(cameras, 0, position)
    assert seen.mean() > 0.5 and np.abs(pixels - CENTRES)[seen].max() < 0.02
    assert depths[seen] == approx(depth[seen], rel=1e-4)
    assert np.abs(project(cameras, 1, position)[0] - CENTRES - read("flow0.npy"))[seen].max() < 0.02
    assert position[seen & (np.linalg.norm(position, axis=2) > 0.51)][:, 1] == approx(-0.5, abs=1e-3)


def test_flow_follows_objects_and_morphs_into_the_frame_after_the_last():
    assert at(data(FILM, "flow", "--frames", 5), 0.3) == approx([2, -1], abs=1e-3)
    limn("scene.json", "--frames", 5, "-o", "flow=a.flo")
    assert (np.fromfile("a.flo", "<f4")[3:].reshape(64, 64, 2) == read("out.npy")).all()
    model = Gltf()
    model.primitive["targets"] = [{"POSITION": model.add([[0.75, 0, 0]] * 4)}]
    model.animate({"node": 0, "path": "weights"}, [0, 1])
    assert at(data(model.scene(), "flow", "--time", 0)) == approx([1, 0], abs=1e-3)


def test_each_pass_at_a_pixels_centre():
    write("a.json", scene(square({"color": [0.2, 0.4, 0.6]}, 2, id=70000), camera={**FRONT, "position": [3, 0, 4]}))
    names = ["id", "normal", "camera-normal", "albedo", "uv", "depth"]
    limn(
        "a.json",
        *[f"--output={name}={name}.npy" for name in names],
        "-o",
        "depth=d.png",
        "-o",
        "depth=d.exr",
        "-o",
        "normal=n.exr",
        "-o",
        "id-preview=p.png",
    )
    assert read("id.npy").dtype == np.uint32 and set(read("id.npy").ravel()) == {0, 70000}
    assert at(read("normal.npy")) == approx([0, 0, 1], abs=1e-4) and (read("n.exr") == read("normal.npy")).all()
    assert at(read("camera-normal.npy")) == approx([-0.6, 0, 0.8], abs=1e-4)
    assert at(read("albedo.npy")) == approx([0.2, 0.4, 0.6])
    assert at(read("uv.npy")) == approx([0.5 + 1 / 128 / 0.8, 0.5 + 1 / 128], abs=1e-5)
    assert (np.asarray(Image.open("d.png")) == np.round(read("depth.npy").astype(float) * 1000)).all()
    assert (read("d.exr")[..., 0] == read("depth.npy")).all()
    assert ((read("p.png")[..., 3] > 0) == (read("id.npy") > 0)).all()


def test_data_sees_glass_and_blends_from_half_alpha():
    def seen(material):
        return at(data(scene(square(material), square(position=[0, 0, -1])), "id"))

    assert [seen(each) for each in ({"transmission": 1}, {"opacity": 0.5}, {"opacity": 0.49})] == [1, 1, 2]


def test_ids_are_inherited_numbered_and_given_to_nodes():
    group = {"id": 1, "children": [square(size=0.4, position=[-0.5, 0, 0])]}
    assert list(np.unique(data(scene(square(size=0.4), group), "id"))) == [0, 1, 2] and at(read("out.npy")) == 2
    assert len(np.unique(data(scene({"model": str(busy_model().save()), "ids": "node"}), "id"))) == 3


def test_data_alone_decodes_no_colour_texture():
    model = Gltf()
    model.material["pbrMetallicRoughness"] = {"baseColorTexture": model.texture([[[1, 2, 3]]])}
    model.blob = model.blob.replace(b"IDATx", b"IDAT?")
    assert at(data(model.scene(), "depth")) == 5
    assert "damaged" in limn("scene.json", status=2).errors


@pytest.mark.parametrize(
    "thing, output", [(square(id=70000), "id=a.png"), (square(position=[0, 0, -70]), "depth=a.png")]
)
def test_a_value_that_does_not_fit_names_a_format_that_holds_it(thing, output):
    assert ".npy" in limn(write("a.json", scene(thing)), "-o", output, status=2).errors
    assert not Path("a.png").exists()


def test_labels_and_coco():
    crate = box(size=[1, 0.5, 0.25], name="crate", position=[0.25, 0, 0], rotation=[0, 0, 90], **{"class": "box"})
    write("a.json", scene(crate, animation={"frames": 2}))
    limn("a.json", "-o", "set/#.png", "-o", "labels=#.json", "-o", "coco=set/coco.json", "-o", "id=#.npy")
    label = read("1.json")["objects"][0]
    assert (label["name"], label["class"], label["pixels"], label["box2d"]) == ("crate", "box", 512, [32, 16, 16, 32])
    assert label["box3d"]["size"] == approx([1, 0.5, 0.25]) and label["pose"][0] == approx([0, -1, 0, 0.25])
    coco = read("set/coco.json")
    assert [image["file_name"] for image in coco["images"]] == ["0.png", "1.png"]
    runs = coco["annotations"][1]["segmentation"]["counts"]
    assert (np.repeat(np.arange(len(runs)) % 2, runs).reshape(64, 64).T == read("1.npy")).all()
    assert coco["categories"][0]["name"] == "box" and coco["annotations"][1]["image_id"] == 2


@pytest.mark.parametrize("cameras", ["transforms.json", "sparse"])
def test_exported_cameras_render_the_same_views(cameras):
    write("a.json", scene(box({}), camera=PINHOLE))
    limn("a.json", "--turntable", 3, "-o", "images/#.png", "-o", f"cameras={cameras}")
    limn("a.json", "--cameras", cameras, "-o", "again/#.png")
    limn("compare", "images", "again", "--exact-edges")


@pytest.mark.skipif(not shutil.which("colmap"), reason="colmap is not installed")
def test_colmap_reads_the_export():
    limn(write("a.json", scene(box(), camera=PINHOLE)), "--turntable", 3, "-o", "images/#.png", "-o", "cameras=sparse")
    subprocess.run(
        "colmap model_converter --input_path sparse --output_path a.nvm --output_type NVM".split(), check=True
    )
    subprocess.run("colmap model_converter --input_path sparse --output_path . --output_type TXT".split(), check=True)
    assert "0.png" in Path("images.txt").read_text() and "PINHOLE 64 64 90 70 28 37" in Path("cameras.txt").read_text()


@pytest.mark.parametrize(
    "name, size, alpha", [("a.mp4", (66, 34), 255), ("a.webm", (65, 33), 0), ("a.gif", (65, 33), 255)]
)
def test_video_has_its_frames_in_order_and_in_colour(name, size, alpha):
    limn(write("a.json", FILM), "-o", name, "--size", "65x33", "-j", 3)
    stream = json.loads(subprocess.check_output(["ffprobe", "-v", "error", "-of", "json", "-show_streams", name]))[
        "streams"
    ][0]
    assert (stream["width"], stream["height"]) == size
    assert name == "a.gif" or (stream["color_space"], stream["r_frame_rate"]) == ("bt709", "8/1")
    decoder = ["-c:v", "libvpx-vp9"] if name == "a.webm" else []
    raw = subprocess.check_output(
        ["ffmpeg", "-v", "error", *decoder, "-i", name, *"-vsync 0 -f rawvideo -pix_fmt rgba -".split()]
    )
    frames = np.frombuffer(raw, "u1").reshape(6, size[1], size[0], 4).astype(int)
    assert frames[0, 16, 32, :3] == approx([0xC0, 0x39, 0x2B], abs=4) and abs(frames[0, 0, 0, 3] - alpha) <= 1
    inside = (frames[:, 16, :, 1] < 128) & (frames[:, 16, :, 3] > 128)
    assert (np.diff([np.flatnonzero(row).mean() for row in inside]) > 0).all()


def test_gif_and_webp_loop():
    limn(write("a.json", FILM), "-o", "a.webp", "-o", "a.gif")
    for image in Image.open("a.webp"), Image.open("a.gif"):
        assert image.info["loop"] == 0 and len(list(ImageSequence.Iterator(image))) == 6


def test_a_missing_or_dying_ffmpeg_leaves_the_old_file():
    write("a.mp4", "old")
    folder = {"PATH": str(Path("bin").resolve())}
    assert (
        "apt-get install ffmpeg"
        in limn(write("a.json", FILM), "-o", "a.mp4", env={**os.environ, **folder}, status=4).errors
    )
    write("bin/ffmpeg", "#!/bin/sh\necho broken >&2\nexit 1\n").chmod(0o755)
    assert "broken" in limn("a.json", "-o", "a.mp4", env={**os.environ, **folder}, status=4).errors
    assert Path("a.mp4").read_text() == "old" and sorted(os.listdir()) == ["a.json", "a.mp4", "bin"]


def test_sheets_of_frames_and_of_models():
    sheet = render(FILM, "--columns", 4, "-o", "#.png", to="sheet.png", pass_="sheet")
    assert sheet.shape == (128, 256, 4) and (sheet[64:, 64:128] == read("5.png")).all()
    limn(Gltf().save("a.glb"), Gltf().save("b.glb"), "--size", 64, "--labels", "-o", "sheet=sheet.png")
    assert read("sheet.png").shape == (80, 128, 4) and read("sheet.png")[64:, :64, 0].max() > 200


@pytest.mark.release_only
def test_tiles_have_no_seams():
    objects = [floor({}, 9, position=[0, -0.5, 0]), ball({"transmission": 1, "roughness": 0.3, "thickness": 0.3}, 0.5)]
    blur = {"source": "void pixel(inout vec4 c, vec2 uv) { c = (image(uv - 0.001) + image(uv + 0.2)) / 2.0; }"}
    poster = scene(
        *objects,
        camera={"orbit": {"distance": 2}},
        background="#fff",
        ambientOcclusion=True,
        bloom={"threshold": 0.3},
        passes=[blur],
    )
    steps = np.abs(np.diff(render(poster, "--size", "8192x256")[..., :3], axis=1)).mean((0, 2))
    assert steps[4095] < 2 * np.delete(steps[4085:4106], 10).max() + 0.05


@pytest.mark.release_only
def test_the_widest_picture_and_a_poster_in_two_gigabytes():
    write("a.json", scene(square(size=1.99)))
    limn("a.json", "--size", "32768x4", "--set", "/camera/height=0.0002", "-o", "wide.png")
    assert (read("wide.png") == 255).all()
    subprocess.run([LIMN, "a.json", "--size", "16384", "--quality", "draft", "-o", "poster.png"], check=True)
    assert resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss < 2e6
