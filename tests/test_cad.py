"""STEP and IGES. tests/data/README.md says what the files hold."""

import json

import numpy as np
import pytest
from pytest import approx

from helpers import CORPUS, DATA, limn, read, refused, write
from meshes import zipped


def test_an_assembly_keeps_its_instances_names_and_unit():
    info = json.loads(limn("info", DATA / "pins.step", "--json").stdout)
    assert (info["meshes"], info["instances"], info["unit"]) == (1, 2, "inch")
    assert info["nodeNames"] == ["pins", "pin"] and "#ff0000" in info["materialNames"]
    assert info["bounds"]["size"] == approx([0.05, 0.03, 0.02], abs=1e-5)


# The faces of this IGES file share no edges, so a pixel on a rim can look between two of them.
@pytest.mark.parametrize("name, gaps", [("pins.step", 0), ("pins.iges", 4)])
def test_a_cylinder_is_round_with_true_normals(name, gaps):
    limn(DATA / name, "--size", 256, "-o", "position=p.npy", "-o", "normal=n.npy", "-o", "albedo=a.npy", "--strict")
    position, normal = read("p.npy"), read("n.npy")
    on_wall = normal.any(-1) & (np.abs(normal[..., 1]) < 0.5)
    outwards = position[on_wall] * [1, 0, 1]
    outwards[:, 0] -= np.where(outwards[:, 0] > 0.015, 0.03, 0)
    assert on_wall.sum() > 10000 and read("a.npy")[on_wall].mean(0) == approx([1, 0, 0], abs=1e-3)
    # A pixel, where one pin fills a picture 2000 wide.
    assert np.abs(np.linalg.norm(outwards, axis=1) - 0.01).max() < 0.02 / 2000
    assert (np.abs(normal[on_wall] - outwards / 0.01).max(1) > 2e-3).sum() <= gaps


def test_cad_from_an_archive_and_damaged_cad():
    text = (DATA / "pins.step").read_text()
    assert limn(write("a.zip", zipped({"a.stp": text})), "-o", "-").stdout == limn(DATA / "pins.step", "-o", "-").stdout
    assert "a.step" in refused(write("a.step", text[:2000]))
    assert "a.igs" in refused(write("a.igs", "not IGES"))


@pytest.mark.skipif(not CORPUS.exists(), reason="there is no corpus beside the checkout")
def test_one_part_has_one_silhouette_in_three_formats():
    limn(*CORPUS.glob("meshes/*/featuretype.*"), "--size", 256, "-o", "{ext}.png")
    step, stl, three_mf = (read(f"{name}.png")[..., 3] for name in ("step", "stl", "3mf"))
    assert np.abs(step - stl).mean() < 0.1 and np.abs(step - three_mf).mean() < 0.1
