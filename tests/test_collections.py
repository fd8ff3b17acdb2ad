"""Archives and folders of models."""

from pathlib import Path

from helpers import at, contents, data, image_bytes, limn, refused, write
from meshes import OBJ_QUAD, mesh_3mf, model_3mf, of, package_3mf, text_stl, zipped

TEXTURED = {"chair/source/a.obj": "mtllib a.mtl\nusemtl m\n" + OBJ_QUAD, "__MACOSX/chair/source/._a.obj": "\0\5",
            "chair/source/a.mtl": "newmtl m\nmap_Kd C:\\Users\\me\\Wood.png\n",
            "chair/textures/wood.png": image_bytes([[[0, 255, 0]]])}


def test_an_archive_is_its_models_folder():
    assert list(at(data(of("a.zip", zipped(TEXTURED)), "albedo", "--strict"))) == [0, 1, 0]
    assert sorted(map(str, contents("."))) == ["a.zip", "out.npy", "scene.json"]
    assert list(at(data(of("b.zip", zipped({"source/a.zip": zipped(TEXTURED)})), "albedo"))) == [0, 1, 0]


def test_the_best_format_is_taken_and_other_models_are_named():
    twins = {"a.stl": text_stl(), **TEXTURED}
    assert list(at(data(of("a.zip", zipped(twins)), "albedo", "--strict"))) == [0, 1, 0]
    errors = limn(write("b.zip", zipped({**twins, "table.stl": text_stl()})), "--size", 16).errors
    assert "a.obj" in errors and "table.stl" in errors


def test_a_model_in_an_archive_reads_nothing_outside_it():
    write("wood.png", image_bytes([[[0, 255, 0]]]))
    for name in "wood.png", "../wood.png", Path("wood.png").resolve():
        files = {"a.obj": "mtllib a.mtl\nusemtl m\n" + OBJ_QUAD, "a.mtl": f"newmtl m\nmap_Kd {name}\n"}
        assert "wood.png" in refused(write("a.zip", zipped(files)))


def test_archives_that_hold_no_model_or_far_too_much():
    assert "holds no model" in refused(write("a.zip", zipped({"notes.txt": "hello"})))
    assert "Blender" in refused(write("a.zip", zipped({"a.blend": "BLENDER"})))
    assert "a.zip" in refused(write("a.zip", zipped(TEXTURED)[:200]))
    huge = bytearray(zipped({"a.obj": OBJ_QUAD}))
    size_in_directory = huge.index(b"PK\1\2") + 24
    huge[size_in_directory:size_in_directory + 4] = b"\0\0\0\xf0"
    assert "limit" in refused(write("a.zip", bytes(huge)))


def test_a_folder_run_names_what_it_cannot_read():
    write("in/a.obj", OBJ_QUAD)
    write("in/b.usdz", "PK")
    write("in/c.blend", "BLENDER")
    write("in/photos.zip", zipped({"a.jpg": "photo"}))
    errors = limn("in", "--size", 16, "-o", "out/{name}.png").errors
    assert "b.usdz" in errors and "c.blend" in errors and "glTF" in errors and "photos" not in errors
    assert list(contents("out")) == [Path("a.png")]


def test_twins_in_a_folder_each_get_a_picture():
    write("in/a.STL", text_stl())
    write("in/a.3mf", package_3mf(model_3mf(f'<object id="1">{mesh_3mf()}</object>')))
    write("in/b.obj", OBJ_QUAD)
    limn("in", "--size", 16, "-o", "plain/{name}.png")
    assert sorted(map(str, contents("plain"))) == ["a.3mf.png", "a.STL.png", "b.png"]
    limn("in", "--size", 16, "-o", "sorted/{ext}/{name}.png")
    assert sorted(map(str, contents("sorted"))) == ["3mf/a.png", "obj/b.png", "stl/a.png"]
    limn("in/a.STL", "in/a.3mf", "--size", 16, "-o", "listed/{name}_{ext}.png")
    assert len(contents("listed")) == 2
