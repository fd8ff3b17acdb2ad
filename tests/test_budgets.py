"""Small files cannot exhaust the machine, and limits hold whatever the supervisor is waiting for."""

import json
import os
import signal
import struct
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from helpers import CORPUS, LIMN, UNLIT, Gltf, area, at, ball, image_bytes, limn, read, refused, render, scene, square
from helpers import unlit, wait_for, write
from test_formats import COLLADA


def peak_bytes(*words):
    """Of the largest process of one run, and its exit status."""
    process = subprocess.Popen([LIMN, *map(str, words)])
    _, status, usage = os.wait4(process.pid, 0)
    return usage.ru_maxrss * 1024, os.waitstatus_to_exitcode(status)


@pytest.mark.release_only
@pytest.mark.skipif(not CORPUS.exists(), reason="there is no corpus beside the checkout")
@pytest.mark.parametrize("name, says", [
    ("draco-counts.gltf", "300000000 elements"), ("many-huge-textures.gltf", "million texels"),
    ("million-instances.gltf", "on top of each other"), ("nested-components.3mf", "nested parts multiply"),
    ("one-huge-texture.gltf", None)])
def test_the_oversize_corpus_renders_or_is_refused_by_its_cause(name, says):
    peak, status = peak_bytes(CORPUS / "oversize" / name, "--size", 64, "--report", "r.json")
    assert peak < 2e9 and status == (2 if says else 0)
    assert says is None or says in read("r.json")["jobs"][0]["error"]


@pytest.mark.parametrize("stream", [b"\0\0\0\0" + struct.pack("<I", 10**9), b"\1\0\0\0\xff\xff\xff\x7f\3",
                                    b"\1\1\0\0\0\3\xff\xff\xff\x7f"], ids=["points", "sequential", "edgebreaker"])
def test_draco_counts_are_checked_before_decoding(stream):
    model = Gltf()
    view = model.view(b"DRACO\2\2" + stream + bytes(32))
    model.primitive["extensions"] = {"KHR_draco_mesh_compression": {"bufferView": view, "attributes": {"POSITION": 0}}}
    assert "too many for its" in refused(model.save())


def test_instances_times_faces_has_a_budget():
    model = Gltf()
    model.primitive["indices"] = model.append("accessors", {"componentType": 5125, "count": 300_000, "type": "SCALAR"})
    copies = {"attributes": {"TRANSLATION": model.add([[x, 0, 0] for x in range(1000)])}}
    model.node["extensions"] = {"EXT_mesh_gpu_instancing": copies}
    assert "its instances draw 100000000 faces" in refused(model.save())


def test_archives_and_nested_nodes_have_budgets():
    with zipfile.ZipFile("a.3mf", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("3D/3dmodel.model", b" " * 90_000_000)
    assert "unpacks to 90 MB" in refused("a.3mf")
    for inner, says in (lambda i: i + 1, "multiply to"), (lambda i: (i + 1) % 9, "contains itself"):
        nodes = "".join(f'<node id="n{i}">' + f'<instance_node url="#n{inner(i)}"/>' * 9 + "</node>" for i in range(9))
        text = COLLADA.replace("<library_visual", f"<library_nodes>{nodes}</library_nodes><library_visual", 1)
        assert says in refused(write("a.dae", text.replace("<instance_g", '<instance_node url="#n0"/><instance_g')))


def wall_of_textures(count, columns):
    """Squares side by side, each with its own 2k texture of stripes that are one texel wide."""
    model = Gltf()
    stripes = model.view(image_bytes(np.indices((2048, 2048))[1] % 2 * 255))
    model.update(nodes=[], meshes=[], materials=[], scenes=[{"nodes": list(range(count))}])
    for index in range(count):
        texture = model.append("textures", {"source": model.append("images", {"bufferView": stripes})})
        colors = {"baseColorTexture": {"index": texture}}
        material = model.append("materials", {**UNLIT, "pbrMetallicRoughness": colors})
        mesh = model.append("meshes", {"primitives": [{**model.primitive, "material": material}]})
        model.append("nodes", {"mesh": mesh, "translation": [index % columns, index // columns, 0]})
    return model


@pytest.mark.release_only
def test_a_thumbnail_holds_only_the_texels_that_it_shows():
    peak, status = peak_bytes(wall_of_textures(200, 20).save("a.glb"), "--size", 256, "--view", "front")
    assert status == 0 and peak < 6e8 and list(at(read("a.png"), 0.02, 0.02)) == approx([188, 188, 188, 255], abs=1)


@pytest.mark.release_only
def test_a_close_up_of_heavy_textures_stays_sharp_and_frames_do_not_depend_on_each_other():
    zoom = {"keys": [[0, 64 / 2048], [1, 8]]}
    camera = {"type": "orthographic", "height": zoom, "position": [0, 0, 5], "target": [0, 0, 0]}
    write("a.json", wall_of_textures(9, 3).scene(camera=camera, animation={"frames": 2, "fps": 1}))
    limn("a.json", "-o", "#.png", "-j", 1)
    limn("a.json", "-o", "alone.png", "--frames", 1)
    assert list(read("0.png")[32, :4, 0]) == [0, 255, 0, 255]
    assert Path("1.png").read_bytes() == Path("alone.png").read_bytes()


def in_container(megabytes, *words):
    """With a control group's files that say so. Nothing enforces them but limn."""
    script = 'mount -t tmpfs none /sys/fs/cgroup; mkdir /sys/fs/cgroup/memory; ' \
             'echo $0 | tee /sys/fs/cgroup/memory.max >/sys/fs/cgroup/memory/memory.limit_in_bytes; exec "$@"'
    if subprocess.run(["unshare", "-rm", "true"]).returncode != 0:
        pytest.skip("there are no mount namespaces here")
    return subprocess.run(["unshare", "-rm", "sh", "-ec", script, str(megabytes << 20), LIMN, *map(str, words)])


@pytest.mark.release_only
def test_a_worker_that_outgrows_its_share_fails_alone():
    write("big.json", scene(ball({}), output={"size": 20000}))
    assert in_container(700, "big.json", Gltf().save(), "--report", "r.json").returncode == 2
    big, small = read("r.json")["jobs"]
    assert "more than its share" in big["error"] and small["status"] == "ok"


@pytest.mark.release_only
def test_a_sole_job_that_outgrows_the_machine_while_it_loads_is_reported():
    write("big.json", scene({"shape": {"type": "sphere", "segments": 4900}}))
    assert in_container(300, "big.json", "--report", "r.json").returncode == 2
    assert "more memory than" in read("r.json")["jobs"][0]["error"]


@pytest.fixture(params=["ffmpeg does not read", "ffmpeg does not end", "nobody reads the pipe"])
def stalled(request):
    """Starts a run whose supervisor waits for ever."""
    script = ("" if "read" in request.param else "cat >/dev/null; ") + "touch stalled; exec sleep 600"
    write("bin/ffmpeg", f"#!/bin/sh\n{script}\n").chmod(0o755)
    write("a.json", scene(square(), output={"size": 400}, turntable=4))
    output = "a.mp4" if "ffmpeg" in request.param else "-.npy"
    environment = {**os.environ, "PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"}

    def start(*words):
        process = subprocess.Popen([LIMN, "a.json", "-o", output, *words], env=environment, stdout=subprocess.PIPE,
                                   stderr=subprocess.PIPE)
        process.stdout.read(1) if output == "-.npy" else wait_for(Path("stalled").exists)
        return process

    return start


def test_sigterm_ends_any_wait(stalled):
    process = stalled()
    process.terminate()
    assert process.wait(60) == -signal.SIGTERM and not Path("a.mp4").exists()


@pytest.mark.release_only
def test_the_timeout_ends_any_wait(stalled):
    process = stalled("--timeout", "3")
    assert process.wait(60) == 2 and b"--timeout 3" in process.stderr.read()


@pytest.mark.release_only
def test_the_memory_limit_holds_for_a_sheet():
    write("a.json", scene(square(size=0.1), output={"size": 1000, "quality": "draft"}, turntable=144))
    assert "--memory-limit" in refused("a.json", "-o", "sheet=s.png", "--memory-limit", "400M")


@pytest.mark.parametrize("words, says", [
    (["a.json", "--size", 16384, "-o", "a.webp"], "16384x16384, and the limit for .webp is 16383"),
    (["a.json", "--size", 24000, "-o", "a.tga"], "the limit for .tga"),
    (["a.json", "--size", "16386x2", "-o", "a.mp4"], "the limit for .mp4"),
    (["a.json", "--size", 4096, "--turntable", 100, "-o", "sheet=s.png"], "40960x40960"),
    (["in", "--size", 4096, "--turntable", 25, "-o", "sheet=s.png"], "40960x40960")])
def test_a_size_that_the_format_cannot_hold_is_refused_before_rendering(words, says):
    write("a.json", scene(square()))
    for index in range(4):
        Gltf().save(f"in/{index}.glb")
    assert says in refused(*words, "-o", "depth={name}####.png")


def test_thousands_of_layers_blend_exactly():
    layers = square(unlit("#000", opacity=0.002), 2, instances=[[0, -index / 1000, 0] for index in range(1000)])
    image = render(scene(layers, background="#fff"), "--size", 32, to="out.exr")
    assert image[..., 0] == approx(0.998**1000, rel=1e-3)


def test_a_star_of_many_corners_is_filled():
    angles = np.linspace(0, 2 * np.pi, 40_000, endpoint=False)
    radii = 0.8 + 0.001 * (np.arange(len(angles)) % 2)
    corners = "".join(f"v {x} {y} 0\n" for x, y in zip(radii * np.cos(angles), radii * np.sin(angles)))
    write("a.obj", corners + "f " + " ".join(map(str, range(1, len(angles) + 1))))
    assert json.loads(limn("info", "a.obj", "--json").stdout)["triangles"] == len(angles) - 2
    assert area(render(scene({"model": "a.obj"}))) == approx(np.pi * 0.64, abs=0.02)
