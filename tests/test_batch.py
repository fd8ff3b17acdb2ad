import json
import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

from helpers import LIMN, Gltf, ball, box, busy_model, contents, limn, read, scene, wait_for, write

MOVING = scene(
    ball({"opacity": 0.6}, 0.4, position={"keys": [[0, [0, 0, 0]], [1, [2, 0, 0]]]}),
    box({}),
    camera={},
    ground=True,
    animation={"frames": 7},
)
EVERYTHING = [
    "-o",
    "#.png",
    "-o",
    "depth=#.npy",
    "-o",
    "a.mp4",
    "-o",
    "cameras=c.json",
    "-o",
    "coco=coco.json",
    "-o",
    "sheet=sheet.png",
]


def run_in(folder, *words, **options):
    Path(folder).mkdir(exist_ok=True)
    return limn(*words, cwd=folder, **options)


def children(process):
    return [int(pid) for pid in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()]


def is_running(pid):
    return subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout[:1] not in (b"", b"Z")


def long_run(*words):
    write("long.json", scene(ball({}), turntable=100000))
    process = subprocess.Popen([LIMN, "long.json", *words, "-o", "out/{name}#####.png"], stderr=subprocess.PIPE)
    wait_for(lambda: len(list(Path("out").glob("long*"))) > 5)
    return process


def test_bytes_depend_on_neither_workers_nor_other_frames():
    write("a.json", MOVING)
    for folder, words in ("one", ["-j", 1]), ("three", ["-j", 3]):
        run_in(folder, "../a.json", *EVERYTHING, *words)
    assert contents("one") == contents("three")
    limn("a.json", "--frames", 5, "-o", "alone.png")
    assert Path("alone.png").read_bytes() == Path("one/5.png").read_bytes()


def test_a_frame_alone_equals_that_of_a_run_long_enough_for_other_shader_variants():
    words = [busy_model().save("a.glb"), "--size", 1000, "--turntable", 17]
    limn(*words, "-o", "all/##.png")
    limn(*words, "--frames", 3, "-o", "alone.png")
    assert Path("alone.png").read_bytes() == Path("all/03.png").read_bytes()


def test_a_warm_worker_gives_a_fresh_ones_bytes():
    names = [str(write("a.json", MOVING)), str(busy_model().save("b.glb")), str(Gltf({}).save("c.glb"))]
    limn(*names, "--size", 300, "--frames", 0, "-j", 1, "-o", "warm/{name}.png")
    for name in names:
        limn(name, "--size", 300, "--frames", 0, "-o", "fresh/{name}.png")
    assert contents("warm") == contents("fresh")


@pytest.mark.parametrize("shards", [3, 9])
def test_shards_join_to_one_runs_files(shards):
    write("a.json", MOVING)
    run_in("whole", "../a.json", *EVERYTHING)
    for shard in [*range(1, shards), 1]:
        run_in("shards", "../a.json", *EVERYTHING, "--shard", f"{shard}/{shards}")
    assert "run its shard again" in run_in("shards", "../a.json", *EVERYTHING, "--join", status=2).errors
    run_in("shards", "../a.json", *EVERYTHING, "--shard", f"0/{shards}")
    for _ in range(2):
        run_in("shards", "../a.json", *EVERYTHING, "--join")
    assert contents("shards") == contents("whole")


@pytest.mark.parametrize("models, frames", [(5, 1), (3, 4), (40, 2)])
def test_shards_divide_evenly(models, frames):
    for index in range(models):
        Gltf().save(f"in/{index}.glb")
    shares = [
        limn("in", "--turntable", frames, "--shard", f"{index}/4", "--dry-run").stdout.split() for index in range(4)
    ]
    assert len(set(sum(shares, []))) == sum(map(len, shares)) == models * frames
    assert max(map(len, shares)) - min(map(len, shares)) <= 1 and os.listdir() == ["in"]


def test_resume_redoes_exactly_what_is_wrong():
    def written(*words):
        limn("a.json", "-o", "#.png", "-o", "a.webm", "--resume", "--report", "r.json", *words)
        return sorted(read("r.json")["jobs"][0]["outputs"])

    model = Gltf()
    write("a.json", scene({"model": str(model.save())}, turntable=3))
    assert len(written()) == 4 and written() == []
    Path("0.png").unlink()
    os.truncate("2.png", 99)
    assert written() == ["0.png", "2.png"]
    assert len(written("--tonemap", "agx")) == len(written()) == 4
    model.node["scale"] = [2, 1, 1]
    model.save()
    assert len(written()) == 4


def test_a_killed_run_resumes_to_the_same_bytes_and_leaves_no_process():
    process = long_run()
    workers = children(process)
    process.kill()
    process.communicate()
    wait_for(lambda: not any(map(is_running, workers)))
    frames = f"0-{len(os.listdir('out')) + 20}"
    limn("long.json", "--frames", frames, "-o", "out/{name}#####.png", "--resume", "--report", "r.json")
    limn("long.json", "--frames", frames, "-o", "whole/{name}#####.png")
    assert read("r.json")["summary"]["skipped"] > 5 and contents("out") == contents("whole")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_whole_files_and_no_process(number):
    process = long_run("-o", "out/a.mp4")
    others = children(process)
    process.send_signal(number)
    assert b"interrupted" in process.communicate()[1] and process.returncode == -number
    assert not any(map(is_running, others))
    assert all(read(path).shape == (64, 64, 4) for path in Path("out").iterdir())


def test_a_crash_ends_one_job():
    process = long_run(str(Gltf().save()), "-j", "1")
    os.kill(children(process)[0], signal.SIGBUS if "sanitize" not in LIMN else signal.SIGKILL)
    assert b"long.json: its worker" in process.communicate()[1]
    assert process.returncode == (2 if "sanitize" in LIMN else 5)
    assert Path("out/model00000.png").exists()


@pytest.mark.release_only
@pytest.mark.parametrize("option, value", [("timeout", 2), ("memory-limit", "400M")])
def test_a_job_past_its_limit_ends_alone(option, value):
    write("big.json", scene(ball({}), output={"size": 16000}))
    run = limn("big.json", Gltf().save(), f"--{option}", value, "-j", 1, "--report", "r.json", status=2)
    assert [job["status"] for job in read("r.json")["jobs"]] == ["failed", "ok"] and f"--{option}" in run.errors


def test_folders_keep_their_structure_and_a_bad_model_spares_the_rest():
    Gltf().save("in/a/x.glb")
    Gltf().save("in/b/x.GLTF")
    write("in/bad.glb", "glTF")
    run = limn("in", "--size", 8, "--size", 16, "-o", "out/{size}/{name}.png", status=2)
    assert sorted(map(str, contents("out"))) == ["16x16/a/x.png", "16x16/b/x.png", "8x8/a/x.png", "8x8/b/x.png"]
    assert "1 failed: in/bad.glb" in run.errors


def test_a_job_list_as_people_save_it():
    Gltf().save()
    lines = [
        '\ufeff{"input": "model.gltf", "outputs": {"depth": "d.npy"}, "size": [8, 4]}',
        "",
        "// a note",
        '{"input": "model.gltf", "sise": 8}',
        '{"input": "model.gltf", "output": "b.png",}',
        '{"input": "model.gltf", "output": ["c.png"], "set": {"/background": "#f00"}, "ground": false}',
    ]
    errors = limn("batch", write("jobs.jsonl", "\r\n".join(lines)), "--size", 6, status=2).errors
    assert "line 4" in errors and "--size" in errors and "line 5: a trailing comma" in errors
    assert read("d.npy").shape == (4, 8) and read("c.png").shape == (6, 6, 4) and read("c.png")[0, 0, 0] == 255


def test_standard_input_is_answered_at_once_and_sees_changed_files():
    server = subprocess.Popen(
        [LIMN, "batch", "-", "--size", "16"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )

    def ask(line):
        print(line, file=server.stdin, flush=True)
        return json.loads(server.stdout.readline())

    for red in 1, 0:
        Gltf({"pbrMetallicRoughness": {"baseColorFactor": [red, 0, 0, 1]}}).save()
        answer = ask('{"id": 7, "input": "model.gltf", "output": "a.png"}')
        assert (answer["id"], answer["status"], answer["outputs"]) == (7, "ok", ["a.png"])
        assert (read("a.png")[8, 8, 0] > 100) == red and answer["stages"]["shade"] > 0
        assert ask("not json")["status"] == "failed"
    server.communicate()


def test_a_terminal_gets_a_progress_bar():
    ours, theirs = pty.openpty()
    write("long.json", scene(ball({}), turntable=100000))
    process = subprocess.Popen([LIMN, "long.json", "-o", "#####.png"], stderr=theirs)
    shown = b""
    while b" left" not in shown:
        shown += os.read(ours, 999)
    process.terminate()
    process.wait()
    assert b"/100000" in shown


def test_devices_and_a_bare_environment():
    devices = json.loads(limn("devices", "--json").stdout)
    limn(
        Gltf().save(),
        "--size",
        8,
        "--device",
        devices[-1]["index"],
        env={
            "HOME": "/nonexistent/home/\n",
            **{key: value for key, value in os.environ.items() if key.startswith(("ASAN", "__EGL", "LD_"))},
        },
    )
    if all(device["type"] == "cpu" for device in devices):
        limn("model.gltf", "--device", "gpu", status=3)
    without = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "/none"}
    assert "apt-get install" in limn("model.gltf", env=without, status=3).errors
