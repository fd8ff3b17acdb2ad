"""No run destroys a file or loses work."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from PIL import Image

from helpers import LIMN, Gltf, box, busy_model, contents, image_bytes, limn, read, refused, scene, write
from test_formats import COLLADA, FBX, OBJ, PLY_MESH

PHOTO = image_bytes([[[1, 2, 3]]])
SMALL = ("--size", 8)


def job_list(*jobs):
    return write("jobs.jsonl", "".join(json.dumps(job) + "\n" for job in jobs))


def obj_with(statement):
    write("z.mtl", f"newmtl m\n{statement}\n")
    return write("z.obj", "mtllib z.mtl\nusemtl m\n" + OBJ)


def gltf_with_spare_image(uri, name="z.glb"):
    model = Gltf()
    model["images"] = [{"uri": uri}]
    return model.save(name)


NAMERS = {
    "texture": lambda: obj_with("map_Kd wood.png"),
    "unread map": lambda: obj_with("map_Bump -bm 0.5 -s 1 1 WOOD.png"),
    "author's path": lambda: obj_with("refl C:\\work\\wood.png"),
    "fallback": lambda: gltf_with_spare_image("wo%6Fd.png"),
    "out of bounds": lambda: gltf_with_spare_image("../wood.png", "far/z.gltf"),
    "ply": lambda: write("z.ply", PLY_MESH.replace("element v", "comment TextureFile wood.png\nelement v")),
    "collada": lambda: write("z.dae", COLLADA.replace("</asset>", "</asset><!-- <init_from>wood.png</init_from> -->")),
    "fbx": lambda: write("z.fbx", FBX + 'Video: { RelativeFilename: "wood.png" }\n'),
    "scene": lambda: write("z.json", scene(box({"colorMap": "wood.png"}))),
}


@pytest.mark.parametrize("kind", NAMERS)
@pytest.mark.parametrize("words", [[], ["-o", "{name}.png"]], ids=["default", "named"])
def test_a_file_that_any_input_names_is_never_replaced(kind, words):
    write("wood.png", PHOTO)
    errors = limn(Gltf().save("wood.glb"), NAMERS[kind](), *SMALL, "-j", 1, *words, status=2).errors
    assert "wood.png is also an input, of" in errors and Path("wood.png").read_bytes() == PHOTO
    assert Path("z.png").exists()


def test_an_earlier_render_that_became_a_texture_is_kept_too():
    limn(Gltf().save("wood.glb"), *SMALL)
    obj_with("map_Kd wood.png")
    limn(".", "--size", 16, "-j", 1, status=2)
    assert read("wood.png").shape == (8, 8, 4)


def test_an_output_does_not_become_the_texture_that_a_model_misses():
    errors = limn(Gltf().save("wood.glb"), obj_with("map_Kd wood.png"), *SMALL, "-j", 1, status=2).errors
    assert "wood.png is also an output" in errors


@pytest.mark.parametrize("compression", [1, 5])
def test_a_default_name_replaces_only_what_limn_made(compression):
    words = [Gltf().save("shoe.glb"), *SMALL, "--compression", compression]
    write("shoe.png", PHOTO)
    assert "limn did not make it" in refused(*words)
    limn(*words, "-o", "shoe.png")
    limn(*words)
    shutil.copyfile("shoe.png", "copy.png")  # which drops the record
    os.replace("copy.png", "shoe.png")
    limn(*words)
    Image.open("shoe.png").rotate(90).save("shoe.png")  # which keeps it
    assert "limn did not make it" in refused(*words)


def test_a_colmap_reconstruction_is_not_replaced():
    words = [write("a.json", scene(box(), camera={})), "-o", "cameras=sparse"]
    limn(*words)
    limn(*words)
    assert "also an input" in refused(*words, "--cameras", "sparse")
    write("sparse/points3D.txt", "# 3D point list with one line of data per point:\n1 0 0 0\n")
    assert "points3D.txt exists and limn did not make it" in refused(*words)


def test_the_photos_of_a_camera_file_are_not_replaced():
    limn(write("a.json", scene(box())), "-o", "images/#.png", "-o", "cameras=t.json")
    limn("a.json", "--cameras", "t.json", "-o", "images/#.png")
    write("images/0.png", PHOTO)
    assert "also an input" in refused("a.json", "--cameras", "t.json", "-o", "images/#.png")


@pytest.mark.parametrize("option", ["--report", "--json", "--junit", "--html", "--diff"])
@pytest.mark.parametrize("victim", ["part.json", "jobs.jsonl", "expected.png", "out.png", "mask.png"])
def test_reports_and_diffs_are_checked_like_outputs(option, victim):
    if option == "--diff" and not victim.endswith(".png"):
        victim = str(Path("link.png").symlink_to(victim) or "link.png")
    write("part.json", {})
    limn(write("a.json", scene(box(), include="part.json")), "-o", "expected.png")
    write("mask.png", image_bytes([[0] * 64] * 64))
    job_list({"input": "a.json", "output": "out.png", "reference": "expected.png", "ignore": "mask.png"})
    errors = refused("batch", "jobs.jsonl", option, victim)
    assert "also an input" in errors or "two outputs" in errors


def test_reports_do_not_overwrite_each_other_or_compared_images():
    write("a/x.png", PHOTO)
    write("b/x.png", image_bytes([[[99, 2, 3]]]))
    assert "two outputs" in refused("compare", "a", "b", "--json", "r", "--junit", "./r")
    assert "two outputs" in refused(Gltf().save(), "--reference", "a", "--report", "r", "--html", "r")
    assert "also an input" in refused("compare", "a", "b", "--diff", "a")
    assert "also an input" in refused("compare", "a", "b", "--html", "b/x.png")
    write("photos/x.png", PHOTO)
    assert "limn did not make it" in refused("compare", "a", "b", "--diff", "photos")


@pytest.mark.parametrize("first, second", [
    ({"output": "##.png", "frames": "0-5"}, {"output": "##.png", "frames": "5-9"}),
    ({"output": "##.png"}, {"output": "07.png", "frames": "2"}),
    ({"output": "{view}.png", "view": "six", "frames": "0"}, {"output": "top.png", "frames": "0"}),
    ({"output": "real/#.png"}, {"output": "link/#.png"}),
    ({"output": "later/a.mp4"}, {"output": "dangling/a.mp4"}),
], ids=["ranges", "frame", "view", "link", "dangling link"])
@pytest.mark.parametrize("words", [[], ["--shard", "0/2"]], ids=["whole", "shard"])
def test_collisions_are_refused_before_anything_is_rendered(first, second, words):
    os.mkdir("real")
    os.symlink("real", "link")
    os.symlink("later", "dangling")
    given = {"input": str(write("a.json", scene(box(), turntable=10)))}
    assert "would both be written" in refused("batch", job_list(given | first, given | second), *words)


def test_names_that_run_into_frame_numbers_are_caught():
    for name in "a", "a1":
        Gltf().save(f"in/{name}.glb")
    errors = limn("in", *SMALL, "--turntable", 11, "-o", "{name}#.png", status=2).errors
    assert "would both be written to a10.png" in errors


def test_lines_that_do_not_collide_are_not_refused():
    given = {"input": str(write("a.json", scene(box(), turntable=4)))}
    limn("batch", job_list(*(given | {"view": view, "frames": frames, "output": "{view}#.png"}
                             for view in ("top", "left") for frames in ("0-1", "2-3"))))
    assert len(list(Path().glob("*.png"))) == 8


def test_a_replaced_file_keeps_its_permissions():
    words = [write("a.json", scene(box(), turntable=2)), "-o", "#.png", "-o", "a.mp4", "-o", "coco=c.json"]
    modes = {"0.png": 0o600, "1.png": 0o444, "a.mp4": 0o660, "c.json": 0o640, "r.json": 0o604}
    for name, mode in modes.items():
        write(name, "old").chmod(mode)
    limn(*words, "--report", "r.json")
    assert {name: Path(name).stat().st_mode & 0o777 for name in modes} == modes and read("c.json")["images"]


def test_a_report_may_go_to_a_pipe():
    assert json.loads(limn(Gltf().save(), *SMALL, "--report", "/dev/stdout").stdout)["summary"]["written"] == 1


def three_models():
    for name in "abc":
        busy_model().save(f"in/{name}.glb")
    return ["in", *SMALL, "-o", "out/{name}.png", "-o", "coco=coco.json", "-o", "sheet=sheet.png"]


def test_a_join_that_comes_too_soon_writes_nothing_and_keeps_the_parts():
    words = three_models()
    limn(*words, "--shard", "0/2")
    assert "run its shard again" in refused(*words, "--join")
    limn(*words, "--shard", "1/2")
    frame = Path("out/b.png").rename("aside.png")
    assert "out/b.png is missing" in refused(*words, "--join")
    frame.rename("out/b.png")
    limn(*words, "--join")
    assert len(read("coco.json")["images"]) == 3 and not list(Path().glob("*.parts"))


def test_a_join_misses_frames_even_with_nothing_to_gather():
    words = [write("a.json", scene(box(), turntable=4)), "-o", "#.png"]
    limn(*words, "--shard", "0/2")
    assert "1.png is missing" in refused(*words, "--join")


def test_a_rerun_with_a_failure_keeps_the_whole_files():
    words = three_models()
    limn(*words)
    before = contents(".")
    write("in/b.glb", "glTF")
    assert "would lack in/b.glb" in limn(*words, status=2).errors
    assert all(Path(name).read_bytes() == before[Path(name)] for name in ("coco.json", "sheet.png"))
    os.remove("coco.json")
    limn(*words, status=2)
    assert len(read("coco.json")["images"]) == 2


@pytest.mark.parametrize("on_lines", [False, True])
def test_standard_input_gathers_all_its_jobs(on_lines):
    output = {"output": "coco=c.json"} if on_lines else {}
    lines = job_list(*({"input": str(Gltf().save(f"{name}.glb")), **output} for name in "abc")).read_bytes()
    run = limn("batch", "-", *SMALL, *([] if on_lines else ["-o", "coco=c.json"]), input=lines)
    assert [json.loads(line)["status"] for line in run.stdout.splitlines()] == ["ok"] * 3
    assert [category["name"] for category in read("c.json")["categories"]] == ["a", "b", "c"]


def test_a_lines_own_sheet_comes_with_its_answer_and_later_lines_add_to_it():
    server = subprocess.Popen([LIMN, "batch", "-", "--size", "8"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    for _ in range(2):
        server.stdin.write(json.dumps({"input": str(Gltf().save()), "output": "sheet=s.png"}).encode() + b"\n")
        server.stdin.flush()
        assert json.loads(server.stdout.readline())["status"] == "ok" and read("s.png").shape == (8, 8, 4)
    server.communicate()
    assert read("s.png").shape == (8, 16, 4)


def test_lines_that_are_sent_together_may_not_share_a_picture():
    lines = job_list(*[{"input": str(Gltf().save()), "output": "a.png"}] * 2).read_bytes()
    answers = map(json.loads, limn("batch", "-", *SMALL, input=lines, status=2).stdout.splitlines())
    assert sorted(answer["status"] for answer in answers) == ["failed", "ok"]


@pytest.mark.parametrize("output", ["#.png", "a.mp4"])
def test_a_sequence_of_nothing_is_not_up_to_date_for_strict(output):
    words = [write("a.json", scene(turntable=3)), "-o", output, "--resume"]
    limn(*words)
    for _ in range(2):
        assert "nothing is in view" in limn(*words, "--strict", status=2).errors


@pytest.mark.parametrize("name", ["cameras.txt", "images.txt", "points3D.txt"])
def test_resume_makes_a_colmap_folder_whole(name):
    words = [write("a.json", scene(box(), camera={})), "-o", "cameras=sparse", "--resume"]
    limn(*words)
    before = contents("sparse")
    os.remove(f"sparse/{name}")
    limn(*words)
    assert contents("sparse") == before
