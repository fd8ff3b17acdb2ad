"""Mirrors, glass and bounced light at high quality, against the laws of optics."""

import numpy as np
import pytest
from pytest import approx

from helpers import (ABOVE, FURNACE, HEADLIGHT, WHITE, at, ball, box, centroid, floor, image_bytes, radiance, render,
                     square, unlit, write)
from helpers import scene as lit_scene

HIGH = ("--quality", "high")
MIRROR = {"metallic": 1, "roughness": 0}
GLASS = {"transmission": 1, "roughness": 0, "thickness": 1}
LAMP = {"color": "#000", "specular": 0, "emissive": "#fff"}
PANE = (1 - 0.04) / (1 + 0.04)  # what two faces of glass let through, with all the reflections between them


def scene(*objects, **settings):
    """With no light but what is given."""
    return lit_scene(*objects, **{"lights": [], **settings})


def behind(material=None, size=20, position=(0, 0, -3)):
    return square(material, size, position=position)


def test_a_mirror_shows_what_is_off_screen_in_the_right_place():
    mirror = {"rotation": [0, 45, 0], "children": [square(MIRROR, 3)]}
    image = radiance(scene(mirror, ball(unlit("#f00"), 0.2, position=[3, 0.25, 0.5])), *HIGH)
    assert centroid(image[..., 0]) == approx([16, 24], abs=0.1)
    assert image[..., 0].sum() == approx(np.pi * 6.4**2, rel=0.02)


def test_a_glass_ball_turns_the_picture_over():
    corner = behind(unlit("#f00"), 20, (10, 10, -6))
    image = radiance(scene(ball(GLASS, 0.9), corner), *HIGH)
    assert at(image, -0.2, -0.2)[0] == approx(PANE, abs=0.02) and at(image, 0.9, 0.9)[0] == approx(1)
    assert max(at(image, x, y)[0] for x, y in [(0.2, 0.2), (-0.2, 0.2), (0.2, -0.2)]) < 0.01


def test_a_slab_shifts_the_picture_by_snells_law():
    slab = box(GLASS, [4, 4, 1], rotation=[0, 45, 0])
    image = radiance(scene(slab, ball(unlit(), 0.1, position=[0, 0, -4])), *HIGH)
    inside = np.arcsin(np.sin(np.pi / 4) / 1.5)
    shift = np.sin(np.pi / 4 - inside) / np.cos(inside)
    assert centroid(image[..., 0] * (image[..., 0] > 0.1)) == approx([32 + 32 * shift, 32], abs=0.15)


@pytest.mark.parametrize("depth", [0.5, 2])
def test_glass_absorbs_by_the_length_of_the_path(depth):
    tinted = {**GLASS, "ior": 1, "thickness": 0.1, "attenuationColor": [0.8, 0.5, 0.2], "attenuationDistance": 1}
    image = radiance(scene(box(tinted, [1, 1, depth]), behind()), *HIGH)
    assert at(image)[:3] == approx(np.array([0.8, 0.5, 0.2]) ** depth, rel=0.01)


def test_a_prism_reflects_totally():
    prism = {"type": "polygon", "points": [[-1, 1], [1, 1], [1, -1]], "depth": 3}
    objects = {"shape": prism, "material": GLASS, "rotation": [90, 0, 0]}, ball(unlit(), 1, position=[5, 0, 0])
    assert at(radiance(scene(*objects), *HIGH))[0] == approx(PANE, abs=0.01)


@pytest.mark.parametrize("overlap", [0, 0.05])
def test_a_liquid_meets_its_glass_with_no_air_between(overlap):
    water = box({**GLASS, "ior": 1.33}, [1, 1, 1 + overlap], position=[0, 0, -0.5 + overlap / 2])
    image = radiance(scene(box(GLASS, 1, position=[0, 0, 0.5]), water, behind()), *HIGH)
    reflected = [((a - b) / (a + b)) ** 2 for a, b in [(1, 1.5), (1.5, 1.33), (1.33, 1)]]
    assert at(image)[0] == approx(1 / (1 + sum(r / (1 - r) for r in reflected)), abs=0.004)


def test_dispersion_bends_blue_more_than_red_and_adds_no_cast():
    slab = box({**GLASS, "dispersion": 4}, [6, 4, 2], rotation=[0, 45, 0])
    image = radiance(scene(slab, behind(size=[0.5, 4], position=(0, 0, -5)), background="#000"), *HIGH)[32:33]
    red, green, blue = (centroid(image[..., c] * (image[..., c] > 0.05))[0] for c in range(3))
    assert red + 0.3 < green < blue - 0.3
    assert image[0, round(green), :3] == approx([0.9] * 3, abs=0.02)


def test_thin_glass_bends_nothing():
    image = radiance(scene(ball({**GLASS, "thickness": 0}), ball(unlit(), 0.2, position=[0.4, 0, -3])), *HIGH)
    assert centroid(image[..., 0] * (image[..., 0] > 0.1)) == approx([32 + 0.4 * 32, 32], abs=0.15)


@pytest.mark.parametrize("glass", [GLASS, {**GLASS, "roughness": 0.3}, {**GLASS, "thickness": 0}], ids=str)
def test_the_white_furnace_holds_with_glass_and_rough_metal(glass):
    metal = {"metallic": 1, "roughness": 0.5}
    objects = ball(glass, 0.5, position=[-0.4, 0, 0]), ball(metal, 0.4, position=[0.5, 0, 0])
    image = radiance(scene(*objects, environment=FURNACE, background="environment"), *HIGH, "--samples", 64)[..., :3]
    assert image[24:40, 8:56].mean() == approx(1, abs=0.01) and np.abs(image - 1).max() < 0.1


@pytest.mark.parametrize("far", [0, 1e5])
def test_a_closed_box_stays_black_under_a_bright_sky(far):
    room = box({**WHITE, "cull": "none"}, 2, position=[far, 0, 0], rotation=[10, 20, 30])
    camera = {"position": [far, 0, 0], "target": [far + 1, 1, 1], "fov": 100}
    lights = [{"direction": [1, -2, 1], "intensity": 1000, "size": 5}]
    image = radiance(scene(room, camera=camera, lights=lights, environment={**FURNACE, "intensity": 1000}), *HIGH)
    assert image[..., :3].max() == 0 and image[..., 3].min() == 1


def test_light_in_a_closed_room_adds_up_over_all_bounces():
    walls = ball({**WHITE, "color": [0.5] * 3, "cull": "none"}, 1)
    camera = {"position": [0, 0, 0.5], "target": [0, 0, 1]}
    bulb = {"type": "point", "position": [0, 0, 0], "intensity": np.pi}
    image = radiance(scene(walls, camera=camera, lights=[bulb]), *HIGH)
    assert image[..., 0].mean() == approx(0.5 / (1 - 0.5), rel=0.015) and image[..., 0].std() < 0.01


@pytest.mark.parametrize("radius", [0.01, 0.5])
def test_a_glowing_ball_of_any_size_lights_the_floor_smoothly(radius):
    lamp = ball({**LAMP, "emissiveStrength": 1 / radius**2}, radius, position=[-2, 1, 0])
    row = radiance(scene(floor(size=2), lamp, camera=ABOVE), *HIGH, "--size", 256)[128, 12:-12, 0]
    away = 1 + (np.arange(12, 244) + 0.5) / 128
    assert row == approx((1 + away**2) ** -1.5, rel=0.05)


def test_a_small_sun_in_the_panorama_casts_a_sharp_shadow():
    sky = np.zeros((256, 512, 4), "u1")
    sky[64, 256] = [128, 128, 128, 143]  # half way up, along X
    write("sun.hdr", b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 256 +X 512\n" + sky.tobytes())
    wall = box({**WHITE, "color": "#000"}, [0.1, 1, 12], position=[1.05, 0.5, 0])
    row = radiance(scene(floor(), wall, camera=ABOVE, environment="sun.hdr"), *HIGH)[32, :, 0]
    assert row[2:30] == approx(2**14 * (np.pi / 256) ** 2 / 2 / np.pi, rel=0.03) and row[34:].max() < 0.002


@pytest.mark.parametrize("thickness", [0, 1])
def test_glass_casts_a_tinted_shadow_on_a_floor_and_on_the_ground(thickness):
    pane = box({**GLASS, "ior": 1, "color": [1, 0.25, 0], "thickness": thickness}, [1, 0.1, 4], position=[-2, 2, 0])
    settings = {"camera": ABOVE, "lights": [{"direction": [1, -1, 0], "intensity": np.pi * 2**0.5}]}
    expected = approx([1, 0.25 if thickness else 0.25**2, 0], abs=0.015)
    assert at(radiance(scene(pane, floor(), **settings), *HIGH))[:3] == expected
    marker = ball(radius=0.01, position=[1, 0.01, 1])
    grounded = scene(pane, marker, ground={"opacity": 1}, background="#fff", **settings)
    assert at(radiance(grounded, *HIGH))[:3] == expected


def test_a_small_thing_on_a_wide_floor_keeps_its_contact_shadow():
    camera = {**ABOVE, "height": 0.002, "position": [0, 0.005, 0]}
    wall = box({**WHITE, "color": "#000"}, [0.0001, 0.001, 0.012], position=[-0.00105, 0.0005, 0])
    image = radiance(scene(floor(size=1000), wall, camera=camera, environment=FURNACE), *HIGH)
    assert at(image)[0] == approx((1 + 0.5**0.5) / 2, abs=0.03)


def test_glass_is_clear_in_the_middle_and_keeps_its_edge_over_nothing():
    alpha = render(scene(ball(GLASS), environment={"color": [0.2] * 3}), *HIGH)[32, :, 3]
    assert alpha[32] < 50 and alpha[5] > 230 and alpha[0] == 0


def test_lines_points_cut_outs_and_clip_planes_are_where_the_rasteriser_has_them():
    write("holes.png", image_bytes(np.kron([[255, 0], [0, 255]], np.ones((8, 8)))[..., None] * np.ones(4)))
    objects = [square(unlit(colorMap="holes.png", alphaCutoff=0.5), 0.8, position=[-0.5, 0.5, 0]),
               square(unlit("#0f0", opacity=0.5), 0.6, position=[0.4, 0.5, 0]),
               box(unlit("#f00", wireframe=True, lineWidth=3), 0.6, position=[-0.5, -0.5, 0], rotation=[20, 30, 0]),
               ball(unlit("#00f"), 0.4, position=[0.5, -0.5, 0])]
    described = scene(*objects, background="#000", clipPlanes=[{"normal": [-1, 0, 0], "point": [0.6, 0, 0]}])
    blocks = [radiance(described, *words).reshape(4, 16, 4, 16, 4).mean(axis=(1, 3)) for words in [(), HIGH]]
    assert blocks[1] == approx(blocks[0], abs=0.04)


def test_a_highlight_of_a_lamp_is_as_bright_as_the_rasterisers():
    described = scene(ball({"color": "#c84", "roughness": 0.4}), lights=[HEADLIGHT])
    assert radiance(described, *HIGH)[28:36, 28:36].mean() == approx(radiance(described)[28:36, 28:36].mean(), rel=0.03)


def test_the_bytes_do_not_depend_on_the_number_of_threads():
    tiles = {"colorMap": {"type": "checker", "squares": 40}, "roughness": 0.3}
    described = scene(floor(tiles, 9), ball(GLASS, 0.5, position=[0, 0.5, 0]), environment="studio",
                      camera={"position": [0, 1, 3], "target": [0, 0.4, 0]})
    alone = radiance(described, *HIGH, "-j", 1)
    assert (radiance(described, *HIGH, "-j", 5) == alone).all()


def test_a_wide_picture_has_no_seam_between_its_tiles():
    wall = box({**WHITE, "color": "#000"}, [400, 1, 0.1], position=[0, 0.5, -1.05])
    row = render(scene(floor(size=400), wall, camera=ABOVE, environment=FURNACE), *HIGH, "--size", "4200x32")[16, :, 0]
    assert np.abs(np.diff(row[2090:2110])).max() <= 1 and row.std() < 1.5


def test_a_turntable_does_not_flicker():
    """All of it is round, so each frame's true picture is the same."""
    disc = {"shape": {"type": "cylinder", "radius": 3, "height": 0.1, "segments": 512}, "position": [0, -0.05, 0],
            "material": {"color": "#bbb", "roughness": 0.4}}
    ring = {"shape": {"type": "torus", "radius": 0.7, "tube": 0.15, "segments": 512}, "position": [0, 0.15, 0],
            "material": {"color": "#fc8", "metallic": 1, "roughness": 0.3}}
    described = scene(disc, ring, ball({"color": "#c33"}, 0.4, position=[0, 0.4, 0]), environment={"color": [0.5] * 3},
                      lights=[{"direction": [0, -1, 0], "size": 20}], turntable={"frames": 48, "mode": "orbit"},
                      camera={"position": [0, 1.5, 2.5], "target": [0, 0.2, 0]}, output={"size": [256, 256]})
    frames = np.array([render(described, *HIGH, "--frames", frame)[..., :3] for frame in (0, 1, 2)])
    change = np.abs(np.diff(frames, axis=0))
    assert change.mean() < 0.6 and np.percentile(change, 99) <= 4


def test_users_glsl_instances_and_points_are_where_the_rasteriser_has_them():
    shader = {"source": ["void vertex(inout Vertex v) { v.position.x += 0.25; }",
                         "void surface(inout Surface s) { s.color = vec3(s.uv, 0.25); }"]}
    copies = [{"position": [x, -0.5, 0], "color": color} for x, color in [(-0.75, "#f00"), (-0.25, "#0f0")]]
    dots = {"type": "mesh", "mode": "points", "positions": [[0.25, -0.25, 0], [0.75, -0.75, 0]]}
    described = scene(square(unlit("#fff", shader=shader), 0.75, position=[-0.25, 0.5, 0]),
                      ball(unlit("#fff"), 0.2, instances=copies),
                      {"shape": dots, "material": unlit("#fff", pointSize=10)}, background="#000")
    blocks = [radiance(described, *words).reshape(4, 16, 4, 16, 4).mean(axis=(1, 3)) for words in [(), HIGH]]
    assert blocks[0][2, 2, 0] == approx(np.pi * 5**2 / 16**2, abs=0.02)
    assert blocks[1] == approx(blocks[0], abs=0.02)


@pytest.mark.parametrize("background", ["#fff", "environment"])
def test_the_grounds_shadow_shows_through_solid_glass(background):
    pane = box({**GLASS, "ior": 1}, [1, 0.1, 1], position=[0, 0.5, 0])
    blocker = box({**WHITE, "color": "#000"}, [1, 0.1, 4], position=[-2, 2, 0])
    sun = {"direction": [1, -1, 0], "intensity": 3 * np.pi * 2**0.5}
    described = scene(pane, blocker, camera=ABOVE, lights=[sun], environment=FURNACE, background=background,
                      ground={"opacity": 1, "height": 0})
    assert at(radiance(described, *HIGH))[0] == approx(0.25, abs=0.04)  # the sky's share of the light


def test_an_edge_far_brighter_than_white_has_no_steps():
    lamp = square({**LAMP, "emissiveStrength": 50}, 4, position=[0, -2, 0], rotation=[0, 0, 14])
    image = render(scene(lamp, background="#000"), *HIGH, "--tonemap", "none")[:, 8:56, 0] / 255
    heights = np.where(image > 0.04045, ((image + 0.055) / 1.055) ** 2.4, image / 12.92).sum(axis=0)
    assert np.abs(np.diff(heights)).max() < 0.5  # the slope is a quarter, and a step would be 1
