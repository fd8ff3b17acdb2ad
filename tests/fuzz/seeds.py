"""Writes the fuzzers' first inputs, and a dictionary of the words in them, to the folder that it is given."""

import base64
import json
import re
import sys
from pathlib import Path

import numpy as np

from helpers import DATA, ROOT, Gltf, busy_model, image_bytes, write
from meshes import OBJ_QUAD, binary_stl, mesh_3mf, model_3mf, ply, text_stl, zipped

work = Path(sys.argv[1])
words = set()
for example in (ROOT / "scenes").glob("*.json"):
    scene = json.loads(re.sub(r"(?m)^//.*", "", example.read_text()))
    words |= set(re.findall(r'"\w+"', json.dumps(scene)))
    objects = scene.pop("objects")
    scene.pop("include", None)
    write(work / f"json/{example.stem}", json.dumps(scene))
    # Small, coarse pieces keep each run quick.
    for index, piece in enumerate(child for each in objects for child in each.get("children", [each])):
        text = json.dumps({"materials": scene.get("materials", {}), "objects": [piece]})
        write(work / f"json/{example.stem}{index}", re.sub(r'"(segments|count)": \d+', r'"\1": 4', text))
write(work / "gltf/seed", json.dumps(json.loads(busy_model().save(work / "gltf/seed").read_text())))
words |= set(re.findall(r'"\w{2,40}"', (work / "gltf/seed").read_text()))
busy_model().save(work / "glb/seed.glb")
write(work / "obj/seed", "v 0 0 0 1 0 0\nv 1 0 0\nv .4 .4 0\nv 0 1 0\nvt 0 1\nvn 0 0 1\ng a\nusemtl b\n"
      "f 1/1/1 2/1/1 3//1 -1\nl 1 2 3\np 1\n")
write(work / "mtl/seed",
      "# Blender\nnewmtl m\nKd 1 .5 0\nKs 1\nNs 9\nPr 1\nd 0.5\nmap_Kd -s 2 2 -clamp on \"a b.png\"\n")
write(work / "stl/text", text_stl())
write(work / "stl/binary", binary_stl(b"COLOR=abcd", 31))
write(work / "ply/binary", ply("binary_big_endian", kind="double"))
write(work / "ply/text", ply(of_vertices=("property uchar red\nproperty uchar green\nproperty uchar blue\n", "1 2 3"),
                             of_faces=("property list uchar float texcoord\n", "6 0 0 1 0 1 1", "2 0 0")))
PAINTS = '<basematerials id="2"><base name="a" displaycolor="#804020"/></basematerials><m:colorgroup id="3">' \
    '<m:color color="#0000ff80"/></m:colorgroup><m:multiproperties id="4" pids="2 3"><m:multi pindices="0 0"/>' \
    '</m:multiproperties><m:texture2dgroup id="5" texid="6"><m:tex2coord u="0" v="1"/></m:texture2dgroup>'
MESH = mesh_3mf('pid="4" p1="0"', 'pid="3" p1="0" p2="0" p3="0"')
write(work / "3mf/seed", model_3mf(
    f'{PAINTS}<object id="7" pid="2" pindex="0">{MESH}</object><object id="1"><components>'
    '<component objectid="7" transform="1 0 0 0 1 0 0 0 1 0 0 5"/></components></object>'))
write(work / "zip/seed", zipped({"a/b.obj": "mtllib b.mtl\n" + OBJ_QUAD, "a/b.mtl": "newmtl m", "c.stl": text_stl()}))
packed = Gltf()
packed.update(json.loads((DATA / "waves_meshopt.gltf").read_text()))
packed.blob = base64.b64decode(packed["buffers"][0].pop("uri").split(",")[1])
packed.save(work / "meshopt/seed.glb")
for kind in "etc1s", "uastc":
    write(work / f"ktx2/{kind}", (DATA / f"patches_{kind}.ktx2").read_bytes())
# The same levels without Zstandard, so that mutations reach the blocks.
plain = bytearray((DATA / "patches_uastc.ktx2").read_bytes())
plain[20:28], plain[40:48] = np.array([8, 8], "<u4").tobytes(), np.array([1, 0], "<u4").tobytes()
write(work / "ktx2/plain", bytes(plain))
for channels in 3, 4:
    write(work / f"png/{channels}", image_bytes(np.arange(9 * 11 * channels).reshape(9, 11, channels) ** 2 % 251))
HDR = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=2\n\n-Y 2 +X 8\n"
write(work / "hdr/flat", HDR + bytes(range(100, 164)))
write(work / "hdr/runs", HDR + (b"\2\2\0\10" + b"\x85\x80\3abc" * 4) * 2)
write(work / "frames/seed", "1,5,10-20:2,990-")
write(work / "pattern/seed", "depth=out/{name}/{view}_{variant}_{size}/####_%04d_{frame:4}.exr")
write(work / "words.dict", "\n".join(sorted(words)) + "\n")
