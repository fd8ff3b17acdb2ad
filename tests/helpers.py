"""Runs limn, reads what it writes, and builds the scenes and glTF files that the tests share."""

import base64
import io
import json
import os
import struct
import subprocess
import time
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).resolve().parent.parent
LIMN = str(Path(os.environ.get("LIMN", ROOT / "build/limn")).resolve())
CORPUS = ROOT.parent / "shared/corpus"
DATA = ROOT / "tests/data"
SIDE = 64

# It sees x and y from -1 to 1, so a unit is 32 pixels.
FRONT = {"type": "orthographic", "height": 2, "position": [0, 0, 5], "target": [0, 0, 0]}
ABOVE = {**FRONT, "position": [0, 5, 0]}
WHITE = {"type": "lambert"}
FURNACE = {"color": [1, 1, 1]}
HEADLIGHT = {"type": "directional", "direction": [0, 0, -1], "intensity": np.pi}


def limn(*words, status=0, **options):
    run = subprocess.run([LIMN, *map(str, words)], capture_output=True, timeout=300, **options)
    run.errors = run.stderr.decode(errors="replace")
    assert run.returncode == status, run.errors
    return run


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def refused(*words, status=2):
    """The messages of a run that must fail and leave every file as it was."""
    before = sorted(Path().rglob("*")), contents(".")
    errors = limn(*words, status=status).errors
    assert (sorted(Path().rglob("*")), contents(".")) == before and "crashed" not in errors
    return errors


def wait_for(condition):
    for _ in range(6000):
        if result := condition():
            return result
        time.sleep(0.01)
    raise TimeoutError


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, (str, bytes)):
        content = json.dumps(content, indent=1)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path):
    path = Path(path)
    if path.suffix == ".npy":
        return np.load(path)
    if path.suffix == ".json":
        return json.loads(path.read_text())
    if path.suffix == ".exr":
        return read_exr(path)
    return np.asarray(Image.open(path).convert("RGBA"), int)


def read_exr(path):
    """Through OpenEXR's own tool, which rewrites it without compression."""
    subprocess.run(["exrmaketiled", "-z", "none", "-t", "4096", "4096", path, "plain.exr"], check=True)
    data = Path("plain.exr").read_bytes()
    at = data.index(b"dataWindow\0box2i\0") + 21
    width, height = np.frombuffer(data, "<i4", 4, at)[2:] + 1
    at = data.index(b"channels\0chlist\0") + 16
    channels = struct.unpack_from("<i", data, at)[0] // 18
    planes = np.frombuffer(data[-4 * channels * width * height:], "<f4").reshape(height, channels, width)
    return planes.transpose(0, 2, 1)[..., ::-1]  # they are stored in alphabetical order


def scene(*objects, output=None, **settings):
    return {"output": {"size": [SIDE, SIDE], **(output or {})}, "camera": FRONT, "objects": list(objects), **settings}


def render(description, *words, to="out.png", pass_="color"):
    limn(write("scene.json", description), "-o", f"{pass_}={to}", *words)
    return read(to)


def radiance(description, *words):
    """Linear light, before tone mapping."""
    return render(description, *words, to="out.exr")


def data(description, pass_, *words):
    return render(description, *words, to="out.npy", pass_=pass_)


def at(image, x=0.0, y=0.0):
    """The pixel at a point of the FRONT camera's picture."""
    return image[int((1 - y) * len(image) / 2), int((1 + x) * len(image) / 2)]


def area(image):
    """Covered, in square units of the FRONT camera."""
    return image[..., 3].sum() / 255 / (len(image) / 2) ** 2


def centroid(weights):
    rows, columns = np.indices(weights.shape) + 0.5
    return np.array([(columns * weights).sum(), (rows * weights).sum()]) / weights.sum()


def srgb(linear):
    return 255 * np.where(linear > 0.0031308, 1.055 * np.abs(linear) ** (1 / 2.4) - 0.055, 12.92 * linear)


def unlit(color="#fff", **more):
    return {"type": "unlit", "color": color, **more}


def square(material=None, size=1, **more):
    """Faces +Z."""
    shape = {"type": "plane", "size": size}
    return {"shape": shape, "rotation": [90, 0, 0], "material": material or unlit(), **more}


def floor(material=WHITE, size=2, **more):
    return {"shape": {"type": "plane", "size": size}, "material": material, **more}


def ball(material=WHITE, radius=0.9, **more):
    return {"shape": {"type": "sphere", "radius": radius}, "material": material, **more}


def box(material=WHITE, size=1, **more):
    return {"shape": {"type": "box", "size": size}, "material": material, **more}


def image_bytes(pixels, kind="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(np.array(pixels, "u1")).save(file, kind, **options)
    return file.getvalue()


QUAD = [[-0.5, -0.5, 0], [0.5, -0.5, 0], [-0.5, 0.5, 0], [0.5, 0.5, 0]]
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}


class Gltf(dict):
    """A glTF document that starts with one node, which shows a unit square that faces +Z."""

    def __init__(self, material=UNLIT):
        super().__init__(asset={"version": "2.0"}, scenes=[{"nodes": [0]}], nodes=[{"mesh": 0}], accessors=[],
                         bufferViews=[], materials=[json.loads(json.dumps(material))])
        self.blob = b""
        self.attributes = {"POSITION": self.add(QUAD), "NORMAL": self.add([[0, 0, 1]] * 4),
                           "TEXCOORD_0": self.add([[0, 1], [1, 1], [0, 0], [1, 0]])}
        self.primitive = {"attributes": self.attributes, "indices": self.add([0, 1, 2, 2, 1, 3], "u2"), "material": 0}
        self["meshes"] = [{"primitives": [self.primitive]}]
        self.node = self["nodes"][0]
        self.material = self["materials"][0]

    def append(self, kind, item):
        self.setdefault(kind, []).append(item)
        return len(self[kind]) - 1

    def view(self, content, **more):
        view = {"buffer": 0, "byteOffset": len(self.blob), "byteLength": len(content), **more}
        self.blob += content + b"\0" * (-len(content) % 4)
        return self.append("bufferViews", view)

    def add(self, values, kind="f4", **more):
        values = np.array(values, kind).reshape(len(values), -1)
        component = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}[kind]
        return self.append("accessors", {
            "bufferView": self.view(values.tobytes()), "componentType": component, "count": len(values),
            "type": {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values.shape[1]],
            "min": values.min(0).tolist(), "max": values.max(0).tolist(), **more})

    def image(self, content):
        return self.append("images", {"bufferView": self.view(content), "mimeType": "image/png"})

    def texture(self, pixels, **sampler):
        sampler = self.append("samplers", {"magFilter": 9728, **sampler})
        return {"index": self.append("textures", {"source": self.image(image_bytes(pixels)), "sampler": sampler})}

    def animate(self, target, values, times=(0, 1), interpolation="LINEAR", name="clip"):
        if isinstance(target, str):
            target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": target}}}
        sampler = {"input": self.add(times), "output": self.add(values), "interpolation": interpolation}
        self.append("animations", {"name": name, "samplers": [sampler], "channels": [{"sampler": 0, "target": target}]})

    def save(self, path="model.gltf"):
        buffer = {"byteLength": len(self.blob)}
        if not str(path).endswith(".glb"):
            buffer["uri"] = "data:application/octet-stream;base64," + base64.b64encode(self.blob).decode()
            return write(path, {"buffers": [buffer], **self})
        text = json.dumps({"buffers": [buffer], **self}).encode()
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(self.blob), len(text), b"JSON")
        return write(path, header + text + struct.pack("<I4s", len(self.blob), b"BIN") + self.blob)

    def scene(self, **settings):
        return scene({"model": str(self.save())}, **settings)


def busy_model():
    """Uses much of the format at once, as a seed for mutation and fuzzing."""
    model = Gltf({"alphaMode": "BLEND", "extensions": {"KHR_materials_clearcoat": {"clearcoatFactor": 1}}})
    model.material["normalTexture"] = model.texture([[[128, 128, 255]]])
    model.material["pbrMetallicRoughness"] = {"baseColorTexture": model.texture([[[9, 99, 199, 200]] * 2] * 2)}
    model.attributes.update(JOINTS_0=model.add([[0, 1, 0, 0]] * 4, "u1"), WEIGHTS_0=model.add([[0.5, 0.5, 0, 0]] * 4))
    sparse = {"count": 1, "indices": {"bufferView": model.view(b"\2"), "componentType": 5121},
              "values": {"bufferView": model.view(struct.pack("<3f", 0, 1, 0))}}
    target = model.append("accessors", {"componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse})
    model.primitive["targets"] = [{"POSITION": target}]
    model.primitive["extensions"] = {"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0]}]}}
    model["skins"] = [{"joints": [1, 2], "inverseBindMatrices": model.add([np.eye(4).ravel()] * 2)}]
    model["cameras"] = [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}]
    model["extensions"] = {"KHR_lights_punctual": {"lights": [{"type": "spot", "spot": {}}]},
                           "KHR_materials_variants": {"variants": [{"name": "plain"}]}}
    copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": model.add([[0, 0, 0], [1, 0, 0]])}}}
    model.node.update(skin=0, children=[1], weights=[0.5])
    model["nodes"] += [{"children": [2], "camera": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}},
                       {"translation": [0, 0.1, 0], "mesh": 0, "extensions": copies}]
    model.animate({"node": 1, "path": "rotation"}, [[0, 0, 0, 1], [0, 0, 0.6, 0.8]], name="Walk")
    model.animate("/materials/0/emissiveFactor", [[0, 0, 0], [1, 1, 1]], name="Glow")
    return model
