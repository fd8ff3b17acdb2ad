"""Writes the fuzzers' first inputs, and a dictionary of the words in them, to the folder that it is given."""

import json
import re
import sys
from pathlib import Path

import numpy as np

from helpers import ROOT, busy_model, image_bytes, write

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
for channels in 3, 4:
    write(work / f"png/{channels}", image_bytes(np.arange(9 * 11 * channels).reshape(9, 11, channels) ** 2 % 251))
HDR = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\nEXPOSURE=2\n\n-Y 2 +X 8\n"
write(work / "hdr/flat", HDR + bytes(range(100, 164)))
write(work / "hdr/runs", HDR + (b"\2\2\0\10" + b"\x85\x80\3abc" * 4) * 2)
write(work / "frames/seed", "1,5,10-20:2,990-")
write(work / "pattern/seed", "depth=out/{name}/{view}_{variant}_{size}/####_%04d_{frame:4}.exr")
write(work / "words.dict", "\n".join(sorted(words)) + "\n")
