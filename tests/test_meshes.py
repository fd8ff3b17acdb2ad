"""OBJ, PLY, STL and 3MF, as the programs that people use really write them."""

import unicodedata

import numpy as np
import pytest
from pytest import approx

from helpers import QUAD, area, at, data, image_bytes, limn, radiance, read, refused, render, srgb, write
from meshes import FACES, OBJ_QUAD, binary_stl, mesh_3mf, model_3mf, of, package_3mf, ply, text_stl

RED, BLUE = [255, 0, 0], [0, 0, 255]
LOWER_LEFT, UPPER_RIGHT = (-0.3, -0.3), (0.3, 0.3)


def colors(description, *points):
    albedo = data(description, "albedo")
    return [list(np.round(srgb(at(albedo, *point)))) for point in points]


def info(path):
    write("info.json", limn("info", path, "--json").stdout)
    described = read("info.json")
    return described[0] if isinstance(described, list) else described


def with_mtl(statements, **more):
    write("a.mtl", "newmtl m\n" + statements)
    return of("a.obj", "mtllib a.mtl\nusemtl m\n" + OBJ_QUAD, **more)


@pytest.mark.parametrize("options, expected", [
    ("", [RED, RED, BLUE, BLUE]), ("-s 2", [RED, BLUE, RED, BLUE]), ("-s 2 1 1 -blendu on", [RED, BLUE, RED, BLUE]),
    ("-o 0.5 0", [BLUE, BLUE, RED, RED]), ("-clamp on -s 2 2", [RED, BLUE, BLUE, BLUE])])
def test_texture_options(options, expected):
    write("two tones.png", image_bytes([[RED] * 8 + [BLUE] * 8]))
    points = [(x, 0) for x in (-0.375, -0.125, 0.125, 0.375)]
    assert colors(with_mtl(f"map_Kd {options} two tones.png\n"), *points) == expected


@pytest.mark.parametrize("written", [
    '"café.png"'.encode(), "café.png".encode("latin-1"), unicodedata.normalize("NFD", "café.png").encode()])
def test_a_texture_is_found_however_its_name_is_written(written):
    write("café.png", image_bytes([[BLUE]]))
    description = with_mtl("")
    write("a.mtl", b"newmtl m\nmap_Kd " + written + b"\n")
    assert colors(description, (0, 0)) == [BLUE]


def test_a_bump_map_holds_normals_or_heights():
    write("normals.png", image_bytes([[[128, 204, 230]]]))
    assert at(data(with_mtl("map_Bump normals.png\n"), "normal")) == approx([0, 0.6, 0.8], abs=0.01)
    # White is a hundredth of the width above black, and -bm scales that.
    write("ramp.png", image_bytes([[[x] * 3 for x in range(256)]] * 4))
    normal = at(data(with_mtl("map_Bump -bm 50 ramp.png\n"), "normal"))
    assert normal[0] / normal[2] == approx(-0.5, abs=0.2)


def test_mtl_metals_and_highlights():
    def reflected(statements):
        return at(radiance({**with_mtl(statements), "environment": {"color": [1, 1, 1]}}))[:3]

    assert reflected("Kd 0 0 0\nKs 0 0 0\n") == approx([0, 0, 0], abs=1e-3)
    assert reflected("Kd 0 0 0\nKs 0.5 0.5 0.5\nNs 900\n") == approx([0.04] * 3, abs=3e-3)
    assert reflected("Kd 1 0.5 0\nPm 1\nPr 0\n") == approx([1, 0.5, 0], abs=0.01)
    write("white.png", image_bytes([[[255] * 3]]))
    write("black.png", image_bytes([[[0] * 3]]))
    assert reflected("Kd 1 0.5 0\nmap_Pm white.png\nmap_Pr black.png\n") == approx([1, 0.5, 0], abs=0.01)


def test_of_twin_faces_the_one_that_faces_the_camera_shows():
    write("a.mtl", "newmtl front\nKd 1 0 0\nnewmtl back\nKd 0 0 1\n")
    text = "mtllib a.mtl\nusemtl front\n" + OBJ_QUAD + "usemtl back\nf 2 1 3 4\n"
    assert colors(of("a.obj", text), LOWER_LEFT, UPPER_RIGHT) == [RED, RED]
    assert colors(of("a.obj", text, rotation=[0, 180, 0]), LOWER_LEFT, UPPER_RIGHT) == [BLUE, BLUE]


def test_an_obj_of_vertices_alone_is_a_point_cloud():
    assert info(write("a.obj", "v 0 0 0\nv 1 0 0\n"))["points"] == 2


@pytest.mark.parametrize("form", ["ascii", "binary_little_endian", "binary_big_endian"])
@pytest.mark.parametrize("ending", [b"\n", b"\r\n", b"\r"])
def test_ply_with_any_line_ending(form, ending):
    head, body = ply(form).split(b"end_header\n")
    body = body.replace(b"\n", ending) if form == "ascii" else body
    assert area(render(of("a.ply", (head + b"end_header\n").replace(b"\n", ending) + body))) == approx(1, abs=0.01)


@pytest.mark.parametrize("ending, first", [(b"\n", b"\n"), (b"\n", b"\r"), (b"\n", b" "), (b"\r", b"\n")])
def test_binary_ply_data_may_start_with_a_blank(ending, first):
    head, body = ply("binary_little_endian").split(b"end_header\n")
    content = (head + b"end_header\n").replace(b"\n", ending) + first + body[1:]
    assert info(write("a.ply", content))["bounds"]["size"] == approx([1, 1, 0], abs=1e-4)


def test_ply_colours_and_textures():
    def channels(prefix):
        return "".join(f"property uchar {prefix}{name}\n" for name in ("red", "green", "blue"))

    points = LOWER_LEFT, UPPER_RIGHT
    assert colors(of("a.ply", ply(of_vertices=(channels("diffuse_"), "0 0 255"))), *points) == [BLUE, BLUE]
    assert colors(of("a.ply", ply(of_faces=(channels(""), "255 0 0", "0 0 255"))), *points) == [RED, BLUE]
    write("two tones.png", image_bytes([[RED], [BLUE]]))
    uvs = ("property list uchar float texcoord\n", "6" + " 0.5 0.25" * 3, "6" + " 0.5 0.75" * 3)
    assert colors(of("a.ply", ply(comment="comment TextureFile two tones.png\n", of_faces=uvs)), *points) == [BLUE, RED]


def test_ply_faces_are_never_lost_in_silence():
    assert "vertex_indices" in refused(write("a.ply", ply().replace(b"vertex_indices", b"corners")))
    assert "no-break" in refused(write("a.ply", ply().replace(b"element face", "element\xa0face".encode())))


def test_gaussian_splats_are_refused_by_name():
    assert "Gaussian splats" in refused(write("a.ply", ply(of_vertices=("property float f_dc_0\n", "1"))))


@pytest.mark.parametrize("content", [
    text_stl().upper(), text_stl().replace("endsolid", "end solid"), text_stl() + "\x1a", binary_stl() + b"\0" * 7,
    binary_stl(b"solid made by CAD")], ids=range(5))
def test_ways_to_write_one_stl(content):
    assert (render(of("a.stl", content)) == render(of("b.stl", text_stl()))).all()


@pytest.mark.parametrize("header, word, expected", [
    (b"", 0x8000 | 31, BLUE), (b"COLOR=\0\xff\0\xff", 31, RED), (b"COLOR=\0\xff\0\xff", 0x8000, [0, 255, 0])])
def test_both_colour_conventions_of_stl(header, word, expected):
    assert colors(of("a.stl", binary_stl(header, word)), (0, 0)) == [expected]


def test_an_stl_is_z_up_only_as_an_input():
    assert info(write("a.stl", text_stl()))["bounds"]["size"] == approx([1, 0, 1])
    assert info(write("a.json", {"objects": [{"model": "a.stl"}]}))["bounds"]["size"] == approx([1, 1, 0])
    limn("a.stl", "--up", "y", "--view", "front", "-o", "normal=out.npy")
    assert at(read("out.npy")) == approx([0, 0, 1])


@pytest.mark.parametrize("unit, size", [("micron", 1e-3), ("millimeter", 1), ("inch", 25.4), ("meter", 1000)])
def test_3mf_comes_in_metres_with_z_up(unit, size):
    described = info(write("a.3mf", package_3mf(model_3mf(f'<object id="1">{mesh_3mf()}</object>', unit=unit))))
    assert described["bounds"]["size"] == approx([size, size, 0]) and described["unit"][:3] == unit[:3]


@pytest.mark.parametrize("zip64", [False, True])
def test_3mf_components_in_other_parts(zip64):
    component = '<component p:path="/3D/Objects/a b.model" objectid="7" transform="0.5 0 0 0 1 0 0 0 1 %d 0 0"/>'
    pair = component % -500 + component % 500
    root = model_3mf(f'<object id="1" name="pair"><components>{pair}</components></object>',
                     '<item objectid="1" transform="1 0 0 0 1 0 0 0 1 0 0 500"/>')
    more = {"3D/Objects/a b.model": model_3mf(f'<object id="7" name="leaf">{mesh_3mf()}</object>', ""),
            "Metadata/thumbnail.png": image_bytes([[RED]])}
    described = info(write("a.3mf", package_3mf(root, more, zip64=zip64)))
    assert (described["meshes"], described["instances"], described["nodeNames"]) == (1, 2, ["pair", "leaf"])
    assert described["bounds"]["min"] + described["bounds"]["max"] == approx([-0.75, 0, 0, 0.75, 1, 0])


@pytest.mark.parametrize("group", [
    '<basematerials id="2"><base name="a" displaycolor="#804020"/><base name="b" displaycolor="#0000FFFF"/>'
    '</basematerials>', '<m:colorgroup id="2"><m:color color="#804020"/><m:color color="#0000ff"/></m:colorgroup>',
    '<m:texture2d id="3" path="/3D/t.png" contenttype="image/png"/><m:texture2dgroup id="2" texid="3">'
    '<m:tex2coord u="0.5" v="0.75"/><m:tex2coord u="0.5" v="0.25"/></m:texture2dgroup>'], ids=range(3))
def test_3mf_paints_each_triangle(group):
    mesh = mesh_3mf(second='pid="2" p1="1"')
    content = package_3mf(model_3mf(f'{group}<object id="1" pid="2" pindex="0">{mesh}</object>'),
                          {"3D/t.png": image_bytes([[[128, 64, 32]], [BLUE]])})
    assert colors(of("a.3mf", content), LOWER_LEFT, UPPER_RIGHT) == [[128, 64, 32], BLUE]


def test_a_3mf_that_holds_itself_is_refused():
    content = package_3mf(model_3mf('<object id="1"><components><component objectid="1"/></components></object>'))
    assert "a.3mf" in refused(write("a.3mf", content))


FAR = (np.array(QUAD) * 0.004 + [500_000.123, 5_400_000.456, 300]).tolist()


@pytest.mark.parametrize("name, content", [
    ("a.obj", "".join("v %r %r %r\n" % tuple(corner) for corner in FAR) + "f 1 2 4 3\n"),
    ("a.ply", ply("binary_little_endian", FAR, "double")), ("a.stl", text_stl(np.array(FAR)[FACES, :]))],
    ids=["obj", "ply", "stl"])
def test_map_coordinates_keep_their_millimetres(name, content):
    bounds = info(write("scene.json", of(name, content)))["bounds"]
    assert bounds["min"] + bounds["max"] == approx(FAR[0] + FAR[3], abs=1e-6, rel=0)


def test_a_few_faces_that_are_not_numbers_are_dropped():
    broken = [[0, 0, 0], [np.nan, 0, 0], [0, np.inf, 0]]
    whole = np.array(QUAD)[FACES, :].tolist()
    assert "1 of its 3 faces" in limn(write("a.stl", binary_stl(triangles=whole + [broken])), "-o", "a.png").errors
    limn(write("b.stl", binary_stl()), "-o", "b.png")
    assert (read("a.png") == read("b.png")).all()
    assert "not a number" in refused(write("c.stl", binary_stl(triangles=[broken])))


def test_a_far_speck_is_named_but_a_wide_floor_is_not():
    subject = np.random.default_rng(1).random((200, 3, 3)).tolist()
    speck = [[900, 0, 0], [900, 0.1, 0], [900, 0, 0.1]]
    floor = [[-900, -900, 0], [900, -900, 0], [0, 900, 0]]
    assert "nearly empty" in limn(write("a.stl", binary_stl(triangles=subject + [speck])), "--size", 32).errors
    limn(write("b.stl", binary_stl(triangles=subject + [floor])), "--size", 32, "--strict")
