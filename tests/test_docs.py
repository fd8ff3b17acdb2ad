import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
import yaml

from helpers import LIMN, ROOT, busy_model, limn, write

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"```(sh|python|json|glsl)\n(.*?)```", re.S)


@pytest.fixture(autouse=True)
def workplace(scratch_folder, monkeypatch):
    """What the docs take for granted. Their pictures are made small, so that the tests stay quick."""
    busy_model().save("model.glb")
    busy_model().save("models/chair.glb")
    Path("scenes").symlink_to(ROOT / "scenes")
    small = "--set /output/size=[48,48] --set /output/crop=[0,0,48,48] --samples 2"
    write(
        "bin/limn", f'#!/bin/sh\ncase $1 in compare) exec {LIMN} "$@";; esac\nset -f\nexec {LIMN} "$@" {small}\n'
    ).chmod(0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}:{os.environ['PATH']}")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if EXAMPLE.search(page.read_text())], ids=lambda page: page.name
)
def test_every_example_runs(page):
    for language, text in EXAMPLE.findall(page.read_text()):
        if text.startswith("scripts/"):  # they are what runs this test
            continue
        shader = {"source": text}
        shader_scene = (
            {"passes": [shader]}
            if "pixel" in text
            else {
                "objects": [
                    {
                        "shape": {"type": "box"},
                        "material": {"shader": {**shader, "textures": {"grain": {"type": "noise"}}}},
                    }
                ]
            }
        )
        words = {
            "sh": ["bash", "-ec", text],
            "python": ["/usr/bin/python3", "-c", text],
            "json": ["limn", write("a.json", text)],
            "glsl": ["limn", write("b.json", shader_scene)],
        }[language]
        assert subprocess.run(words).returncode == 0, text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
        assert anchor in [heading.lower().replace(" ", "-") for heading in headings], anchor


def test_the_reference_and_the_gallery_are_up_to_date():
    assert (ROOT / "docs/scene.md").read_bytes().endswith(limn("schema", "--markdown").stdout)
    gallery = (ROOT / "docs/gallery.md").read_text()
    assert all(f"limn scenes/{path.name}" in gallery for path in (ROOT / "scenes").glob("*.json"))


def test_the_commands_in_the_deployment_examples_run():
    def parsed(path):
        return yaml.safe_load((ROOT / path).read_text())

    pod = parsed("cluster/kubernetes.yaml")["spec"]["template"]["spec"]["containers"][0]["args"]
    compose = parsed("docker/compose.yaml")["services"]["thumbnails"]["command"]
    action = shlex.split(parsed("docker/github-actions.yaml")["jobs"]["compare"]["steps"][1]["run"])[1:]
    for words in [word.replace("$(SHARD)", "0") for word in pod], compose, [*action, "--update"]:
        assert subprocess.run(["limn", *words]).returncode == 0


def test_the_man_page_and_the_completion_know_the_options():
    assert b"turntable" in limn("manual").stdout
    script = (
        limn("completion").stdout.decode() + 'COMP_WORDS=(limn a.glb --turn); COMP_CWORD=2; _limn; echo "$COMPREPLY"'
    )
    assert subprocess.check_output(["bash", "-c", script]) == b"--turntable\n"
