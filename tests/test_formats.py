import struct

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from helpers import CORPUS, DATA, area, at, data, image_bytes, limn, read, render, write
from meshes import of, zipped

OBJ = "v -0.5 -0.5 0\nv 0.5 -0.5 0\nv 0.5 0.5 0\nv 0 0 0\nv -0.5 0.5 0\nf 1 2 3 4 5\n"
CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
STL = "solid a\nfacet normal 0 0 0\nouter loop\n" + "".join("vertex %d %d %d\n" % c for c in CORNERS) + \
      "endloop\nendfacet\nendsolid a\n"
PLY = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" \
      "property uchar red\nproperty uchar green\nproperty uchar blue\n{}end_header\n" \
      "0 0 0 200 100 50\n1 0 0 200 100 50\n0 1 0 200 100 50\n{}"
PLY_MESH = PLY.format("element face 1\nproperty list uchar int vertex_indices\n", "3 0 1 2\n")


def test_a_concave_obj_face_is_filled_from_both_sides():
    assert area(render(of("a.obj", OBJ))) == approx(0.75, abs=0.02)
    assert area(render(of("a.obj", OBJ, rotation=[0, 180, 0]))) == approx(0.75, abs=0.02)


@pytest.mark.parametrize("name, content", [
    ("a.STL", STL), ("a.ply", PLY_MESH),
    ("é 日本%20+.stl", b"solid".ljust(80) + struct.pack("<I12fH", 1, 0, 0, 0, *np.ravel(CORNERS), 0))],
    ids=["ascii", "ply", "binary"])
def test_a_triangle_in_each_format(name, content):
    assert area(render(of(name, content))) == approx(0.5, abs=0.02)


@pytest.mark.parametrize("name, text", [("a.obj", OBJ), ("a.stl", STL), ("a.ply", PLY_MESH)], ids=["obj", "stl", "ply"])
def test_text_as_people_save_it(name, text):
    clean = render(of(name, text))
    for saved in ["\ufeff" + text, text.replace("\n", "\r\n"), text.rstrip(), text + "\n\n", text.replace("\n", " \n")]:
        assert (render(of(name, saved)) == clean).all(), repr(saved)
    assert "UTF-16" in limn(write(name, text.encode("utf-16")), status=2).errors


def test_a_point_cloud_keeps_its_colours():
    assert list(at(render(of("a.ply", PLY.format("", ""))))) == [200, 100, 50, 255]


def test_an_mtl_with_windows_paths_and_wrong_capitals():
    write("Tex tures/wood.PNG", image_bytes([[[0, 255, 0]]]))
    write("my things.mtl", "\ufeffnewmtl wood\r\nKd 0 0 0\r\nmap_Kd tex tures\\Wood.png\r\n")
    text = "mtllib my things.mtl\nusemtl wood\nvt 0 0\n" + OBJ.replace("f 1 2 3 4 5", "f 1/1 2/1 3/1")
    assert at(data(of("a.obj", text), "albedo"), 0.3, -0.3) == approx([0, 1, 0])


@pytest.mark.parametrize("text", [
    OBJ.replace("0.5", ".5"), OBJ.replace("0.5", "5e-1"), OBJ.replace(" 0.5", " +0.5"), OBJ.replace("0.5", "0,5"),
    OBJ.replace("\n", " # note\n"), OBJ.replace("1 2 3 4 5", "-5 -4 \\\n-3 -2 -1"), OBJ.replace("\n", "\r"),
    OBJ.replace("1 2 3 4 5", "1/1 2/2 3/3 4/4 5/5")], ids=range(8))
def test_ways_to_write_one_obj(text):
    assert (render(of("a.obj", text)) == render(of("b.obj", OBJ))).all()


def test_obj_groups_and_materials_keep_their_names():
    write("a.mtl", "newmtl red paint\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n")
    text = "mtllib a.mtl\nv 0 -1 0\nv 0 1 0\nv -1 0 0\nv 1 0 0\ng left\nusemtl red paint\nf 1 2 3\n" \
           "g right\nusemtl blue\nf 1 4 2\n"
    albedo = data(of("a.obj", text, materials={"blue": {"color": [0, 1, 0]}}), "albedo")
    assert [list(at(albedo, x)) for x in (-0.5, 0.5)] == [[1, 0, 0], [0, 1, 0]]
    assert area(render(of("a.obj", text, hide=["left"]))) == approx(1, abs=0.03)
    assert "line 3" in limn(write("a.obj", text.replace("0 1 0", "0 x 0")), status=2).errors


def test_up_z():
    assert at(data(of("a.stl", STL), "normal", "--up", "z", "--view", "top"), 0.2, 0.2) == approx([0, 1, 0], abs=1e-4)


COLLADA = """<COLLADA version="1.4.1"><asset><unit meter="0.5"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh><source id="p"><float_array id="f" count="9">0 0 0 2 0 0 0 0 2</float_array>
<technique_common><accessor source="#f" count="3" stride="3"><param name="X"/><param name="Y"/><param name="Z"/>
</accessor></technique_common></source><vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles></mesh></geometry>
</library_geometries><library_visual_scenes><visual_scene id="s"><node id="n"><instance_geometry url="#g"/></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>"""

FBX = """FBXHeaderExtension: { FBXVersion: 7400 }
GlobalSettings: { Properties70: { P: "UnitScaleFactor", "double", "Number", "",1 } }
Objects: {
Geometry: 1, "Geometry::g", "Mesh" {
Vertices: *9 { a: 0,0,0,100,0,0,0,100,0 }
PolygonVertexIndex: *3 { a: 0,1,-3 } }
Model: 2, "Model::m", "Mesh" { Version: 232 }
AnimationStack: 3, "AnimStack::slide", "" { Version: 1 }
AnimationLayer: 4, "AnimLayer::l", "" { Version: 1 }
AnimationCurveNode: 5, "AnimCurveNode::T", "" { Version: 1 }
AnimationCurve: 6, "AnimCurve::", "" {
KeyTime: *2 { a: 0,92372316000 }
KeyValueFloat: *2 { a: 0,-100 } } }
Connections: {
C: "OO",2,0
C: "OO",1,2
C: "OO",4,3
C: "OO",5,4
C: "OP",5,2, "Lcl Translation"
C: "OP",6,5, "d|X" }
"""


@pytest.mark.parametrize("name, text", [("a.dae", COLLADA), ("a.fbx", FBX)], ids=["dae", "fbx"])
def test_collada_and_fbx_come_in_metres_and_upright(name, text):
    assert area(render(of(name, text))) == approx(0.5, abs=0.02)


def test_an_fbx_clip_plays():
    depth = data(of("a.fbx", FBX), "depth", "--animation", "slide", "--time", 1)
    assert at(depth, -0.45, 0.1) == 5 and at(depth, -0.55, 0.1) == 0


def test_fbx_transparency_and_a_z_up_axis():
    material = 'Material: 7, "Material::glass", "" { ShadingModel: "phong"\nProperties70: {\n' \
        'P: "TransparencyFactor", "Number", "", "A",0.6\nP: "TransparentColor", "Color", "", "A",1,1,1 } }\n'
    text = FBX.replace("AnimationStack:", material + "AnimationStack:")
    text = text.replace('C: "OO",4,3', 'C: "OO",7,2\nC: "OO",4,3')
    text = text.replace("-3 } }", '-3 }\nLayerElementMaterial: 0 { MappingInformationType: "AllSame"\n'
                        'ReferenceInformationType: "IndexToDirect"\nMaterials: *1 { a: 0 } }\n'
                        'Layer: 0 { LayerElement: { Type: "LayerElementMaterial"\nTypedIndex: 0 } } }')
    assert at(render(of("a.fbx", text)), 0.2, 0.2)[3] == approx(0.4 * 255, abs=1)
    text = FBX.replace('"",1 } }', '"",1\nP: "UpAxis", "int", "Integer", "",2 } }').replace("0,100,0 }", "0,0,100 }")
    assert area(render(of("a.fbx", text))) == approx(0.5, abs=0.02)


def test_an_fbx_from_blender_keeps_its_camera_lamp_shape_and_tiling():
    """tests/data/README.md says what the file holds."""
    def picture(pass_, time):
        limn(DATA / "blender.fbx", "--camera", "Camera", "--size", 64, "--time", time, "--set", "/environment=none",
             "-o", f"{pass_}=out.exr")
        return read("out.exr")

    assert [at(picture("position", time), 0.1, 0.1)[1] for time in (0, 0.5, 1)] == approx([0, 0.5, 1], abs=1e-3)
    albedo = picture("albedo", 0)
    assert [at(albedo, x)[:3].argmax() for x in (-0.375, -0.125, 0.125, 0.375)] == [0, 2, 0, 2]
    assert (albedo[32, :, :3].max(-1) > 0).sum() == 32
    # A lamp of 100 W, 2 m away, on a white diffuse surface.
    assert at(picture("color", 0), 0.125)[0] == approx(100 / (4 * np.pi * 4) / np.pi, rel=0.12)


AMF = '<?xml version="1.0"?><amf unit="meter"><object id="1"><mesh><vertices>' + "".join(
    f"<vertex><coordinates><x>{x}</x><y>0</y><z>{y}</z></coordinates></vertex>" for x, y, _ in CORNERS) + \
    "</vertices><volume><triangle><v1>0</v1><v2>1</v2><v3>2</v3></triangle></volume></mesh></object></amf>"


def chunk(kind, *parts):
    return struct.pack("<HI", kind, 6 + sum(map(len, parts))) + b"".join(parts)


THREE_DS = chunk(0x4d4d, chunk(0x3d3d, chunk(0x4000, b"a\0", chunk(
    0x4100, chunk(0x4110, struct.pack("<H9f", 3, 0, 0, 0, 1, 0, 0, 0, 0, 1)),
    chunk(0x4120, struct.pack("<5H", 1, 0, 1, 2, 0))))))


@pytest.mark.parametrize("name, content", [
    ("a.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n"), ("a.amf", AMF), ("a.3ds", THREE_DS),
    ("a.zae", zipped({"manifest.xml": "<dae_root>b.dae</dae_root>", "b.dae": COLLADA}))],
    ids=["off", "amf", "3ds", "zae"])
def test_the_rarer_formats_stand_upright(name, content):
    assert area(render(of(name, content))) == approx(0.5, abs=0.02)
    assert at(data(of(name, content), "albedo"), 0.2, 0.2).min() > 0.3


def test_an_off_file_that_promises_too_much_is_refused_at_once():
    assert "cannot hold" in limn(write("a.off", "OFF\n353535235358 6 0\n0 0 0\n"), status=2).errors


needs_corpus = pytest.mark.skipif(not CORPUS.exists(), reason="there is no corpus beside the checkout")


@needs_corpus
@pytest.mark.release_only
def test_the_whole_corpus_renders():
    folders = [CORPUS / name for name in "generated models variants transport meshes wild".split()]
    limn(*folders, "--size", 48, "-o", "{ext}/{name}.png", "--strict", "--report", "report.json")
    jobs = read("report.json")["jobs"]
    for job in jobs:
        if job["input"].endswith(".json"):
            continue
        # A fitted camera leaves a margin of 5%. A cut-out may add a little.
        image = read(job["outputs"][0])
        rows, columns = np.nonzero(image[..., 3])
        assert min(rows.min(), columns.min(), 47 - rows.max(), 47 - columns.max()) in range(1, 7), job["input"]
        assert image[rows, columns, :3].max() > 40, job["input"]


@needs_corpus
@pytest.mark.parametrize("variant", ["Box-draco", "Box-meshopt", "BoxTextured-embedded",
                                     "2CylinderEngine-draco", "CesiumMan-draco"])
def test_compressed_models_match_their_twins(variant):
    def picture(folder):
        limn(folder, "--size", 128, "-o", "out.png")
        return read("out.png")

    twin = picture(CORPUS / "models" / variant.split("-")[0])
    assert np.abs(picture(CORPUS / "variants" / variant) - twin).mean() < 2


@needs_corpus
def test_a_lossy_webp_matches_what_another_decoder_makes_of_it():
    folder = CORPUS / "variants/BoxTextured-webp"
    for file in folder.iterdir():
        write(file.name, file.read_bytes())
    Image.open(folder / "CesiumLogoFlat.webp").save("CesiumLogoFlat.webp", "PNG")
    assert limn("BoxTexturedWebp.gltf", "-o", "-").stdout == limn(folder, "-o", "-").stdout
