import numpy as np
import pytest
from pytest import approx

from helpers import ABOVE, FURNACE, HEADLIGHT, WHITE, at, ball, box, centroid, floor, limn, radiance, render, scene
from helpers import square, srgb, unlit, write

LAYERS = [
    {"roughness": 0},
    {"roughness": 1},
    {"metallic": 1, "roughness": 0.3},
    {"metallic": 1, "roughness": 1},
    {"clearcoat": 1},
    {"sheenColor": "#fff", "sheenRoughness": 0.5},
    {"metallic": 1, "anisotropy": 1},
    {"ior": 2.4},
    {"type": "lambert", "translucency": 0.5},
]


@pytest.mark.parametrize("material", LAYERS, ids=str)
def test_a_white_furnace_neither_gains_nor_loses(material):
    image = radiance(scene(ball(material), environment=FURNACE))
    assert image[image[..., 3] == 1] == approx(1, abs=0.01)


@pytest.mark.parametrize("roughness", [0.5, 1])
def test_direct_light_keeps_the_energy_that_the_environment_does(roughness):
    heights = 1 - (np.arange(400) + 0.5) / 200
    turns = np.arange(400) * 2.399963
    directions = np.stack([np.cos(turns), heights / np.sqrt(1 - heights**2), np.sin(turns)], 1)
    lights = [{"direction": list(each), "intensity": np.pi / 100, "shadows": False} for each in directions]
    image = radiance(scene(ball({"metallic": 1, "roughness": roughness}), lights=lights))
    assert at(image, 0.3)[0] == approx(1, abs=0.03)


def test_a_point_light_falls_with_the_square_and_ends_at_its_range():
    light = {"type": "point", "position": [1 / 64, -1 / 64, 2], "intensity": 4 * np.pi}
    image = radiance(scene(square(WHITE, 2), lights=[light]))
    assert at(image)[0] == approx(1, rel=1e-3)
    assert at(image, 0.75)[0] == approx(8 / (4 + 0.75**2) ** 1.5, rel=1e-3)
    assert at(radiance(scene(square(WHITE, 2), lights=[{**light, "range": 4}])))[0] == approx(1 - 0.5**4, rel=1e-3)


def test_a_spot_lights_its_cone():
    light = {"type": "spot", "position": [0, 0, 1], "direction": [0, 0, -1], "innerAngle": 20, "outerAngle": 30}
    image = radiance(scene(square(WHITE, 2), lights=[light]))
    assert at(image)[0] == approx(1 / np.pi, rel=0.01)
    assert at(image, 0.55)[0] > 0 and at(image, 0.6)[0] == 0


@pytest.mark.parametrize(
    "light, shadow_x",
    [
        ({"direction": [1, -1, 0]}, 0),
        ({"type": "point", "position": [-1, 1, 0]}, 0),
        ({"type": "point", "position": [-4, 4, 0]}, 0),
        ({"type": "spot", "position": [-0.75, 1, 0]}, -0.25),
    ],
    ids=str,
)
@pytest.mark.parametrize("floor_size", [2, 400])
def test_a_shadow_falls_where_the_light_is_blocked_and_nowhere_else(light, shadow_x, floor_size):
    objects = [floor(size=floor_size), floor(size=0.15, position=[-0.5, 0.5, 0])]
    lit, open_ = (
        radiance(scene(*objects, camera=ABOVE, lights=[{**light, "shadows": on}]))[..., 0] for on in (True, False)
    )
    dark = np.where(open_ > 0, 1 - lit / np.maximum(open_, 1e-9), 0)
    assert centroid(dark) == approx([32 + 32 * shadow_x, 32], abs=0.6)
    assert dark.max() == 1 and (dark > 0.01).sum() < 260


def test_a_point_light_casts_shadows_to_all_six_sides():
    for axis in np.vstack([np.eye(3), -np.eye(3)]):
        objects = [box({**WHITE, "cull": "front"}, 6), box(size=0.2, position=list(axis * 0.8 + 0.08))]
        camera = {"position": list(axis * 1.5), "target": list(axis * 3), "fov": 60}
        image = radiance(scene(*objects, camera=camera, lights=[{"type": "point"}]))
        assert at(image)[0] == 0 and image[0, 0, 0] + image[-1, -1, 0] > 0.02


def test_many_small_lights_add_up_as_they_do_one_by_one():
    places = np.random.default_rng(1).uniform(-1, 1, (256, 2))
    lights = [{"type": "point", "position": [*place, 0.1], "range": 0.3, "intensity": 0.01} for place in places]
    pixels = np.dstack(np.meshgrid(np.arange(64) + 0.5 - 32, 32 - 0.5 - np.arange(64))) / 32
    squared = ((pixels[:, :, None] - places) ** 2).sum(3) + 0.01
    expected = (0.001 / np.pi * np.clip(1 - (squared / 0.09) ** 2, 0, 1) / squared**1.5).sum(2)
    assert radiance(scene(square(WHITE, 2), lights=lights))[..., 0] == approx(expected, abs=2e-3)


def write_sky(sky):
    """As Radiance .hdr, for values below 1."""
    texels = np.dstack([sky * 256, np.full(sky.shape[:2], 128)]).astype("u1")
    return write("sky.hdr", b"#?RADIANCE\n\n-Y %d +X %d\n" % sky.shape[:2] + texels.tobytes())


def test_the_environment_is_mapped_and_turned_as_documented():
    sky = np.zeros((32, 64, 3))
    sky[:, 28:36, 0] = sky[:, 44:52, 2] = sky[:4, :, 1] = 0.5  # +X, +Z and +Y
    write_sky(sky)
    mirror = scene(ball({"metallic": 1, "roughness": 0}), environment={"file": "sky.hdr"})
    image = radiance(mirror)
    assert at(image)[:3] == approx([0, 0, 0.5], abs=0.01)
    assert at(image, 0.63)[:3] == approx([0.5, 0, 0], abs=0.01)
    assert at(image, 0, 0.63)[1] == approx(0.5, abs=0.01)
    assert at(radiance(mirror, "--set", "/environment/rotation=90"), 0.63)[:3] == approx([0, 0, 0.5], abs=0.01)


def test_an_exr_lights_a_scene():
    limn(write("a.json", scene(background=[0.25, 0.5, 4])), "-o", "sky.exr")
    assert at(radiance(scene(ball()), "--env", "sky.exr"))[:3] == approx([0.25, 0.5, 4], rel=0.01)
    assert radiance(scene(background="environment"), "--env", "sky.exr")[0, 0] == approx([0.25, 0.5, 4, 1], rel=0.01)


def aces_of_grey(grey):
    """Stephen Hill's fit. Its matrices leave a grey alone."""
    x = grey / 0.6
    return (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081)


def agx_of_grey(grey):
    """Benjamin Wrensch's polynomial, on the 10 stops below middle grey and the 6.5 above it."""
    return np.polyval([15.5, -40.14, 31.96, -6.868, 0.4298, 0.1191, -0.00232], (np.log2(grey / 0.18) + 10) / 16.5)**2.2


# Khronos PBR Neutral takes off 0.04, the reflection of a dielectric, and leaves the middle tones alone otherwise.
@pytest.mark.parametrize("tonemap, of_grey", [("neutral", 0.18 - 0.04), ("none", 0.18), ("aces", aces_of_grey(0.18)),
                                              ("agx", agx_of_grey(0.18))])
def test_tone_mappers_spare_backgrounds_and_unlit_colours(tonemap, of_grey):
    objects = [square(unlit("#c0392b"), 0.5, position=[-0.5, 0, 0]), square(WHITE, 0.5, position=[0.5, 0, 0])]
    lit = scene(*objects, background="#336699", environment={"color": [0.09] * 3})
    image = render(lit, "--tonemap", tonemap, "--exposure", 1)
    assert list(image[0, 0]) == [0x33, 0x66, 0x99, 255] and list(at(image, -0.5)) == [0xC0, 0x39, 0x2B, 255]
    assert at(image, 0.5)[1] == approx(srgb(of_grey), abs=1)


def test_a_scene_gets_the_studio_only_if_it_names_no_light():
    assert at(render(scene(ball())))[0] > 150
    assert at(render(scene(ball(), lights=[])))[0] == 0
    assert at(radiance(scene(ball(), lights=[{"type": "ambient", "intensity": 0.5}])))[0] == approx(0.5)


def test_the_ground_leaves_a_black_shadow_in_alpha():
    image = render(scene(box(size=0.8), camera=ABOVE), "--ground")
    near, far = at(image, 0.44), at(image, 0.6)
    assert list(near[:3]) == [0, 0, 0] and 255 > near[3] > far[3] > 0 == at(image, 0.95)[3]


def test_screen_space_occlusion_darkens_only_corners():
    corner = scene(
        floor(size=4),
        square(WHITE, 4),
        camera={**ABOVE, "position": [0, 5, 5]},
        environment=FURNACE,
        ambientOcclusion={"radius": 0.4},
    )
    image = radiance(corner)
    assert 0.35 < at(image, 0, -0.02)[0] < 0.75 and at(image, 0, -0.8)[0] == approx(1, abs=0.01)


def test_phong_and_its_three_shadings():
    assert at(
        radiance(
            scene(
                square({"type": "phong", "color": "#000", "specularColor": "#fff", "shininess": 8}), lights=[HEADLIGHT]
            )
        )
    )[0] == approx(2)
    coarse = {"shape": {"type": "sphere", "radius": 0.9, "segments": 8}}
    flat, gouraud, pixel = (
        radiance(scene({**coarse, "material": {**WHITE, "shading": shading}}, lights=[HEADLIGHT]))[31, 34:50, 0]
        for shading in ("flat", "gouraud", "pixel")
    )
    assert np.ptp(flat) < 1e-4 and np.abs(np.diff(gouraud, 2)).max() < 1e-4 and (pixel > gouraud + 0.01).all()


def test_a_translucent_leaf_is_lit_from_behind():
    behind = {**HEADLIGHT, "direction": [0, 0, 1]}
    assert at(radiance(scene(square({**WHITE, "translucency": 0.3}), lights=[behind])))[0] == approx(0.3, abs=1e-3)
