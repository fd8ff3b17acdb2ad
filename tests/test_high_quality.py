import numpy as np
import pytest
from pytest import approx

from helpers import ABOVE, FURNACE, WHITE, Gltf, at, ball, box, floor, radiance, render, scene, square, unlit

HIGH = ("--quality", "high")
BLACK = {**WHITE, "color": "#000"}


def width_of(profile):
    """Of an edge, as that of the even ramp with the same spread. The pixel filter's own is taken off."""
    slope = np.abs(np.diff(profile))
    places = np.arange(len(slope))
    variance = np.average((places - np.average(places, weights=slope)) ** 2, weights=slope)
    return np.sqrt(12 * (variance - 0.4**2 - 1 / 12))


@pytest.mark.parametrize("material", [WHITE, {"roughness": 0.4}, {"metallic": 1, "roughness": 0.7}], ids=str)
def test_the_white_furnace_holds_where_light_bounces(material):
    image = radiance(
        scene(ball(material, 0.5), square(material, 1.8, position=[0, 0, -0.5]), environment=FURNACE), *HIGH
    )
    inside = image[6:58, 6:58, 0]
    assert inside.mean() == approx(1, abs=0.01) and np.abs(inside - 1).max() < 0.08


def test_a_wall_hides_the_part_of_the_sky_that_it_should():
    wall = box(BLACK, [0.1, 1, 12], position=[-1.05, 0.5, 0])
    image = radiance(scene(floor(size=12), wall, camera=ABOVE, environment=FURNACE), *HIGH)
    away = (np.arange(2, 64) + 0.5) / 32
    assert image[32, 2:, 0] == approx((1 + away / np.hypot(away, 1)) / 2, abs=0.04)


def test_reflections_are_shadowed_too():
    mirror = square({"metallic": 1, "roughness": 0.1}, 2)
    behind_the_camera = square(unlit("#f00"), 8, position=[0, 0, 6])
    assert at(radiance(scene(mirror, behind_the_camera, environment=FURNACE), *HIGH))[:3] == approx([1, 0, 0], abs=0.05)


@pytest.mark.parametrize("glows", [True, False])
def test_a_red_wall_tints_a_white_floor(glows):
    red = {**BLACK, "emissive": "#f00"} if glows else {**WHITE, "color": "#f00"}
    lights = [] if glows else [{"direction": [-1, 0, 0], "intensity": np.pi}]
    wall = box(red, [0.1, 1, 12], position=[-1.05, 0.5, 0])
    image = radiance(scene(floor({**WHITE, "color": [0.1] * 3}, 12), wall, camera=ABOVE, lights=lights), *HIGH)
    assert at(image)[:3] == approx([0.1 * (1 - 0.5**0.5) / 2, 0, 0], abs=0.002)


def test_a_penumbra_is_as_wide_as_the_light_makes_it():
    sun = {"direction": [0, -1, 1], "size": 20}
    blocker = floor(BLACK, [4, 2], position=[-2, 1, -2])
    image = radiance(
        scene(floor(BLACK | {"color": "#fff"}, 4), blocker, camera=ABOVE, lights=[sun]), *HIGH, "--samples", 64
    )
    diameter = 2 * np.sqrt(2) * np.tan(np.radians(10)) * 32
    assert width_of(image[16, :, 0]) == approx(diameter * np.sqrt(12) / 4, rel=0.1)


def test_motion_blur_is_as_long_as_the_shutter():
    sliding = square(size=2, position={"keys": [[-1, [-25, 0, 0]], [1, [23, 0, 0]]]})
    image = radiance(scene(sliding), *HIGH, "--set", "/camera/shutter=0.5")
    assert width_of(image[32, 8:, 3]) == approx(16, rel=0.05)


def test_depth_of_field_blurs_by_the_thin_lens():
    camera = {"position": [0, 0, 4], "target": [0, 0, 0], "intrinsics": {"fx": 64}, "aperture": 1, "focus": 2}
    edge = square(size=9, position=[4.5, 0, 0], name="edge")
    assert width_of(radiance(scene(edge, camera=camera), *HIGH)[32, :, 3]) == approx(16 * np.sqrt(12) / 4, rel=0.06)
    del camera["focus"]
    row = radiance(scene(edge, camera={**camera, "focusOn": "edge"}), *HIGH)[32, :, 3]
    assert ((row > 0.02) & (row < 0.98)).sum() == 2


def test_baked_occlusion_does_not_darken_twice():
    model = Gltf({"pbrMetallicRoughness": {"metallicFactor": 0}})
    model.material["occlusionTexture"] = model.texture([[[128, 0, 0]]])
    assert at(radiance(model.scene(environment=FURNACE), *HIGH))[0] == approx(1, abs=0.01)


def test_the_ground_catches_a_lights_shadow():
    image = render(scene(box(size=0.8), camera=ABOVE, lights=[{"direction": [1, -4, 0]}], ground={"opacity": 1}), *HIGH)
    assert at(image, 0.46)[3] > 200 and at(image, -0.46)[3] < 10


def test_a_frame_does_not_depend_on_the_lighting_that_others_left():
    turntable = scene(ball({}, 0.5), box({}, 0.5, position=[0.7, 0, 0]), camera={}, ground=True, turntable=3)
    alone = render(turntable, *HIGH, "--samples", 4, "--frames", 2)
    assert (
        render(turntable, *HIGH, "--samples", 4, "-j", 1, "-o", "#.png", to="s.png", pass_="sheet")[64:, :64] == alone
    ).all()
