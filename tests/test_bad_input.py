import json
import os
import random
import resource
import struct
import subprocess
from pathlib import Path

import pytest

from helpers import LIMN, ROOT, Gltf, ball, busy_model, image_bytes, limn, read, refused, scene, write
from test_formats import OBJ, PLY_MESH, STL

CLEAN = '{"output": {"size": [16, 16]}, "background": "#aabbcc",\n"objects": [{"shape": {"type": "box"}}]}'


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        "/* a */ // b\n" + CLEAN,
        CLEAN.replace("16", "16.0"),
        CLEAN.replace("#aabbcc", "#ABC"),
        CLEAN.replace("box", "Box"),
        CLEAN.replace("{", '{"$schema": "s",', 1),
    ],
)
def test_a_scene_as_people_type_it(text):
    assert limn(write("b.JSON", text), "-o", "-").stdout == limn(write("a.json", CLEAN), "-o", "-").stdout


def test_a_locale_with_a_decimal_comma_changes_nothing():
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"], check=True)
    german = {**os.environ, "LOCPATH": str(Path.cwd()), "LC_ALL": "de_DE.UTF-8"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    for path in write("a.json", scene(ball({"roughness": 0.25}, 0.5))), write("a.obj", OBJ):
        for output in "-", "labels=-":
            words = path, "--size", 16, "--exposure", 0.5, "-o", output
            assert limn(*words, env=german).stdout == limn(*words).stdout


@pytest.mark.parametrize("words", [["--size", "16X16"], ["--size", "16,16"], ["--background", "AABBCC"]])
def test_options_as_people_type_them(words):
    assert limn(write("a.json", CLEAN), "-o", "-", *words).stdout == limn("a.json", "-o", "-").stdout


@pytest.mark.parametrize(
    "text, says",
    [
        (CLEAN.replace("shape", "shpae"), 'line 2: /objects/0/shpae: unknown key "shpae"; did you mean "shape"?'),
        (CLEAN.replace('"box"', '"box",'), "line 2: a trailing comma"),
        (CLEAN.replace('"objects"', '"background"'), 'line 2: the key "background" appears twice'),
        (CLEAN.replace("[16,", '["16",'), 'line 1: /output/size/0: expected a number, found "16" (a number in quotes'),
        (CLEAN.replace("16,", "40000,"), "from 1 to 32768"),
        (CLEAN.replace("16,", "1e999,"), "line 1"),
        (CLEAN.encode("utf-16"), "UTF-16"),
        ("", "empty"),
        ("[" * 100000, "nested deeper"),
        ('{"version": 2}', "newer"),
        ('{"include": "a.json"}', "includes itself"),
        ('{"objects": [{"include": "a.json"}]}', "includes itself"),
        ('{"objects": [{"model": "none.glb"}]}', "/objects/0/model: none.glb: No such file"),
        ('{"objects": [{"material": "x"}]}', 'no material is named "x"'),
        ('{"camera": {"fov": {"keys": [[1, 9], [0, 9]]}}}', "/camera/fov/keys/1/0"),
        ('{"camera": {"position": [0, 0, 0], "target": [0, 0, 0]}}', "looks nowhere"),
        ('{"passes": [{"source": "", "uniforms": {"a; b": 1}}]}', "the name must be"),
        (
            '{"objects": [' + '{"instances": {"type": "ring", "count": 999}, "children": [' * 9 + "]}" * 10,
            "the limit is",
        ),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_scene_names_its_place_and_cause(text, says):
    errors = refused(write("a.json", text))
    assert errors.startswith("limn: a.json") and says in errors


@pytest.mark.parametrize(
    "words, says",
    [
        (["--sise", "8"], "--size"),
        (["--size", "8x"], "1920x1080"),
        (["--turntable", "3", "-o", "a.png"], "####"),
        (["--turntable", "3", "--frames", "3"], "past the end"),
        (["-o", "a.tiff"], "png"),
        (["-o", "deph=a.npy"], "depth"),
        (["-o", "cameras=a.json"], "also an input"),
        (["--report", "a.json"], "also an input"),
        (["-o", "b.png", "-o", "depth=./b.png"], "two outputs"),
        (["--view", "six", "-o", "b.png"], "{view}"),
        (["a.json"], "would both be written"),
        (["--shard", "3/3"], "I/N"),
        (["--quality", "hihg"], "high"),
        (["--set", "/camera/fvo=3"], "fov"),
        (["--animation", "Run"], "no clip"),
        (["--turntable", "0"], "from 1"),
    ],
)
def test_bad_options(words, says):
    assert says in refused(write("a.json", CLEAN), *words)


def huge_png(model):
    png = bytearray(image_bytes([[0]]))
    png[16:24] = struct.pack(">II", 16000, 16000)
    png[29:33] = struct.pack(">I", __import__("zlib").crc32(png[12:29]))
    model["images"][0] = {"bufferView": model.view(bytes(png))}


@pytest.mark.parametrize(
    "damage, says",
    [
        (lambda m: m["bufferViews"][0].update(byteLength=10**6), "past the end"),
        (lambda m: m["accessors"][0].update(byteOffset=8), "reads up to byte"),
        (lambda m: m["accessors"][1].update(count=3), "POSITION has 4"),
        (lambda m: m.primitive.update(indices=m.add([0, 1, 9], "u2")), "index 9 is past"),
        (lambda m: m["nodes"][2].update(children=[0]), "cycle"),
        (lambda m: m.node.update(mesh=5), "/nodes/0/mesh"),
        (lambda m: m["skins"][0].update(joints=[1]), "uses joint 1"),
        (
            lambda m: m.attributes.update(POSITION=m.add([[float("nan")] * 3] * 3 + [[0, 0, 0]], min=[], max=[])),
            "not a number",
        ),
        (lambda m: m.node.update(scale=[1e300] * 3), "not a number"),
        (
            lambda m: m["meshes"][0].update(
                primitives=[
                    {
                        "attributes": {
                            "POSITION": m.append(
                                "accessors", {"componentType": 5126, "count": 299999999, "type": "VEC3"}
                            )
                        }
                    }
                ]
            ),
            "too many",
        ),
        (huge_png, "cannot hold 16000x16000"),
        (lambda m: m.update(extensionsRequired=["X_\x1b[2J"]), "X_\\x1b[2J"),
        (lambda m: m.update(scenes=[{"nodes": []}]), "nothing to draw"),
        (lambda m: m["asset"].update(version="1.0"), "reads 2.0"),
    ],
)
def test_a_damaged_model(damage, says):
    model = busy_model()
    damage(model)
    errors = refused(model.save("a.glb"))
    assert errors.startswith("limn: a.glb") and says in errors


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.ply", PLY_MESH.replace("vertex 3", "vertex 2000000000")),
        ("a.ply", PLY_MESH[:-12]),
        ("a.ply", PLY_MESH.replace("1 0 0", "1,0 0 0")),
        ("a.stl", STL[:-30]),
        ("a.ply", PLY_MESH.replace("0 1 2\n", "0 1 7\n")),
        ("a.stl", bytes(80) + b"\xff" * 60),
        ("a.obj", "f 1 2 3\n" * 9),
        ("a.obj", OBJ.replace("0.5", "nan")),
        ("a.obj", "<html>Not found</html>"),
        ("a.fbx", "x" * 99),
        ("a.dae", "<a>"),
        ("a.3mf", "PK"),
        ("a.glb", ""),
        ("a.txt", "x"),
    ],
    ids=lambda value: repr(value)[-14:],
)
def test_damaged_files_of_other_formats(name, content):
    assert refused(write(name, content)).startswith(f"limn: {name}")


@pytest.mark.parametrize(
    "reference", ["../secret.png", "%2E%2E/secret.png", "link.png", "{here}/secret.png", "..\\secret.png"]
)
def test_a_model_reads_only_under_its_folder(reference):
    write("secret.png", image_bytes([[[0, 255, 0]]]))
    reference = reference.format(here=Path.cwd())
    model = busy_model()
    model["images"][1] = {"uri": reference}
    models = [model.save("in/a.gltf")]
    Path("in/link.png").symlink_to("../secret.png")
    if "%" not in reference:
        write("in/a.mtl", f"newmtl m\nmap_Kd {reference}\n")
        models.append(write("in/a.obj", "mtllib a.mtl\nusemtl m\n" + OBJ))
    for path in models:
        assert "--asset-root" in refused(path)
        limn("validate", path, "--asset-root", ".", "--strict")


def test_missing_companions_urls_and_pipes():
    model = busy_model()
    os.mkfifo("pipe")
    for uri, says in ("http://example.invalid/a.png", "never uses the network"), ("pipe", "not a regular file"):
        model["images"][1] = {"uri": uri}
        assert says in refused(model.save())
    model["images"][1] = {"uri": "gone.png"}
    for path, name in (model.save(), "gone.png"), (write("a.obj", "mtllib gone.mtl\n" + OBJ), "gone.mtl"):
        assert f'"{name}" is missing; --allow-missing' in refused(path)
        assert name in refused(path, "--allow-missing", "--strict")
        assert "warning" in limn(path, "--allow-missing", "--size", 8).errors


def test_a_models_own_texture_is_never_overwritten():
    model = busy_model()
    model["images"][1] = {"uri": str(write("model.png", image_bytes([[0]])))}
    assert "also an input" in refused(model.save())


def test_a_picture_of_nothing_is_not_silent():
    assert "nothing is in view" in limn(Gltf().save(), "--view", "back", "-o", "-").errors
    assert "nothing is in view" in refused("model.gltf", "--view", "back", "--strict")


def test_outputs_that_cannot_be_written():
    write("a.json", scene(ball({})))
    write("old.png", "old")
    assert "old.png" in refused("a.json", "-o", "old.png/a.png", status=4)
    limn(
        "a.json",
        "-o",
        "old.png",
        status=4,
        env={**os.environ, "MESA_SHADER_CACHE_DISABLE": "true"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99, 99)),
    )
    assert Path("old.png").read_text() == "old" and len(os.listdir()) == 2
    with open("/dev/full", "w") as full:
        assert subprocess.run([LIMN, "a.json", "-o", "-"], stdout=full).returncode == 4
    ours, theirs = os.pipe()
    os.close(ours)
    assert subprocess.run([LIMN, "a.json", "-o", "-"], stdout=theirs).returncode == 4


@pytest.mark.release_only
def test_a_device_out_of_memory_gives_its_status():
    write("a.json", scene(ball({})))
    limn("a.json", "-o", "old.png")
    before = Path("old.png").read_bytes()
    for megabytes in range(40, 400, 20):
        limit = (megabytes << 20,) * 2
        run = subprocess.run(
            [LIMN, *"a.json -o old.png --size 2900 --set /ambientOcclusion=true".split()],
            capture_output=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, limit),
        )
        if run.returncode == 3 and b"ran out of memory" in run.stderr:
            break
        assert run.returncode in (2, 3), run.stderr
    else:
        pytest.fail("the device never ran out of memory")
    assert Path("old.png").read_bytes() == before


def mutated(tree, generator):
    """A copy with one value replaced, dropped or nudged."""
    tree = json.loads(json.dumps(tree))
    parent, key = None, None
    value = tree
    while isinstance(value, (dict, list)) and value and (parent is None or generator.random() < 0.9):
        parent, key = value, generator.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value = parent[key]
    if generator.random() < 0.2:
        del parent[key]
    else:
        parent[key] = generator.choice(
            [0, -1, 1, 2, 3, 7, 0.5, 1e-30, 1e30, 2**31, "", "x", [], {}, None, True, [0, 0, 0]]
        )
    return tree


def test_seeded_mutations_are_drawn_or_refused():
    generator = random.Random(1)
    model = read(busy_model().save("seed.json"))
    binary = busy_model().save("seed.glb").read_bytes()
    scenes = [
        json.loads((ROOT / "scenes" / name).read_text().split("\n", 1)[1]) for name in ("triangle.json", "dataset.json")
    ]
    for index in range(150):
        write(f"in/{index}.gltf", mutated(model, generator))
        write(f"in/s{index}.json", mutated(scenes[index % 2], generator))
        damaged = bytearray(binary[: generator.randrange(len(binary))] if index % 10 == 0 else binary)
        for _ in range(3):
            damaged[generator.randrange(len(damaged) * 2 // 3, len(damaged))] = generator.randrange(256)
        write(f"in/b{index}.glb", bytes(damaged))
    limn(*Path("in").iterdir(), "--size", 8, "--turntable", 1, "--report", "r.json", status=2)
    jobs = read("r.json")["jobs"]
    assert [job for job in jobs if job["exit"] not in (0, 2) or "worker" in job.get("error", "")] == []
    assert 50 < sum(job["exit"] == 0 for job in jobs) < 400


@pytest.mark.parametrize("name", ["EXT_lights_image_based", "KHR_gaussian_splatting", "ACME_anything"])
def test_an_ignored_extension_is_not_silent(name):
    model = Gltf()
    model["extensionsUsed"] = ["KHR_xmp_json_ld", "KHR_texture_basisu", "EXT_structural_metadata", name]
    assert limn("validate", model.save()).errors.count("ignoring") == 1 and name in refused("model.gltf", "--strict")


def test_options_and_statements_that_do_nothing_are_not_silent():
    assert "--quality high" in refused(write("a.json", CLEAN), "--samples", 4, "--strict")
    limn("a.json", "--samples", 4, "--quality", "high", "--strict")
    assert "without --reference" in limn("a.json", "--junit", "r.xml").errors
    write("a.mtl", "newmtl wood\n")
    assert '"wod"' in refused(write("a.obj", "mtllib a.mtl\nusemtl wod\n" + OBJ), "--strict")
