"""What users stored with a released limn still opens. `released/1` holds the scenes of the first release, unchanged."""

import pytest

from helpers import ROOT, Gltf, limn, read, write


@pytest.mark.parametrize("path", sorted((ROOT / "tests/released").glob("*/*.json")), ids=lambda path: path.name)
def test_a_released_scene_renders(path):
    limn(path, "--size", 32, "--set", "/output/crop=[0,0,32,32]", "--frames", 0,
         "--quality", "standard", "--strict", "-o", "out.png")
    assert read("out.png").std((0, 1)).max() > 5


def test_a_resume_record_of_version_1_proves_that_limn_made_the_file():
    write("model.png", "made by the first release")
    write(".model.png.limn", "1 0123456789abcdef 3a7165ee5bb38968")
    limn(Gltf().save(), "--size", 8, "--resume")
    assert read("model.png").shape == (8, 8, 4)
