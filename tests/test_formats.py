import struct
import subprocess
import zipfile

import numpy as np
import pytest
from pytest import approx

from helpers import CORPUS, Gltf, area, at, data, image_bytes, limn, read, render, scene, write

OBJ = "v -0.5 -0.5 0\nv 0.5 -0.5 0\nv 0.5 0.5 0\nv 0 0 0\nv -0.5 0.5 0\nf 1 2 3 4 5\n"
CORNERS = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
STL = "solid a\nfacet normal 0 0 0\nouter loop\n" + "".join("vertex %d %d %d\n" % c for c in CORNERS) + \
      "endloop\nendfacet\nendsolid a\n"
PLY = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n" \
      "property uchar red\nproperty uchar green\nproperty uchar blue\n{}end_header\n" \
      "0 0 0 200 100 50\n1 0 0 200 100 50\n0 1 0 200 100 50\n{}"
PLY_MESH = PLY.format("element face 1\nproperty list uchar int vertex_indices\n", "3 0 1 2\n")


def of(name, content, **more):
    return scene({"model": str(write(name, content)), **more})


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


def test_up_z():
    assert at(data(of("a.stl", STL), "normal", "--up", "z", "--view", "top"), 0.2, 0.2) == approx([0, 1, 0], abs=1e-4)


def test_3mf_is_z_up():
    vertices = "".join('<vertex x="%d" y="%d" z="%d"/>' % (x, z, y) for x, y, z in CORNERS)
    with zipfile.ZipFile("a.3mf", "w") as file:
        file.writestr("_rels/.rels", '<Relationships><Relationship Id="r" Target="/3D/3dmodel.model" Type='
                      '"http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>')
        file.writestr("3D/3dmodel.model", f'<model><resources><object id="1" type="model"><mesh><vertices>{vertices}'
                      '</vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object></resources>'
                      '<build><item objectid="1"/></build></model>')
    assert area(render(scene({"model": "a.3mf"}))) == approx(0.5, abs=0.02)


@pytest.mark.parametrize("name", ["a.dae", "a.fbx"])
def test_collada_and_fbx_with_their_clips(name):
    model = Gltf({"name": "m", "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}})
    model.node["name"] = "quad"
    model.animate({"node": 0, "path": "translation"}, [[0, 0, 0], [1, 0, 0]])
    subprocess.run(["assimp", "export", model.save("a.glb"), name], check=True, capture_output=True)
    assert at(data(scene({"model": name, "fit": 1}), "albedo")) == approx([1, 0, 0])
    assert len(read(write("info.json", limn("info", name, "--json").stdout))["clips"]) == 1


needs_corpus = pytest.mark.skipif(not CORPUS.exists(), reason="there is no corpus beside the checkout")


@needs_corpus
@pytest.mark.release_only
def test_the_whole_corpus_renders():
    run = limn(CORPUS, "--size", 48, "-o", "{name}.png", "--strict", "--report", "report.json", status=2)
    jobs = read("report.json")["jobs"]
    assert [job["input"].split("/")[-1] for job in jobs if job["exit"]] == ["CesiumBalloonKTX2.glb"], run.errors
    assert all(read(job["outputs"][0])[..., 3].any() for job in jobs if not job["exit"])


@needs_corpus
@pytest.mark.parametrize("variant", ["Box-draco", "Box-meshopt", "BoxTextured-embedded", "BoxTextured-webp",
                                     "2CylinderEngine-draco", "CesiumMan-draco"])
def test_compressed_models_match_their_twins(variant):
    def picture(folder):
        limn(folder, "--size", 128, "-o", "out.png")
        return read("out.png")

    twin = picture(CORPUS / "models" / variant.split("-")[0])
    assert np.abs(picture(CORPUS / "variants" / variant) - twin).mean() < 2
