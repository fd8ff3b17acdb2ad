import numpy as np
from PIL import Image
from pytest import approx

from helpers import FURNACE, at, ball, radiance, render, scene, square, unlit

GLASS = {"transmission": 1, "roughness": 0, "specular": 0}


def test_alpha_is_straight_with_no_dark_fringe():
    image = render(scene(ball(unlit("#fa4")), square(unlit("#fa4", opacity=0.5), 1.9)))
    assert (image[image[..., 3] > 0][:, :3] == [255, 170, 68]).all()
    assert at(image, 0.85, 0.85)[3] == 128


def test_crossing_blends_are_ordered_in_each_pixel_within_one_mesh():
    def pane(depth):
        return [[-1, -1, depth], [1, -1, -depth], [-1, 1, depth], [1, 1, -depth]]

    shape = {"type": "mesh", "positions": pane(1) + pane(-1), "indices": [0, 1, 2, 2, 1, 3, 4, 5, 6, 6, 5, 7],
             "colors": ["#f00"] * 4 + ["#00f"] * 4}
    image = radiance(scene({"shape": shape, "material": unlit(opacity=0.5)}))
    assert at(image, -0.5) == approx([0.5, 0, 0.25, 0.75]) and at(image, 0.5) == approx([0.25, 0, 0.5, 0.75])


def test_the_solid_part_of_a_blend_hides_what_is_behind_and_the_rest_does_not():
    Image.fromarray(np.array([[[0, 255, 0, alpha] for alpha in (255, 51, 0)]], "u1").repeat(20, 1)).save("leaf.png")
    leaf = square(unlit(colorMap="leaf.png", blend="alpha"), 2)
    behind = square(unlit("#00f", opacity=0.5), 2, position=[0, 0, -1])
    before = square(unlit("#f00", opacity=0.5), 2, position=[0, 0, 1])
    image = radiance(scene(behind, leaf, before))
    assert at(image, -0.6) == approx([0.5, 0.5, 0, 1], abs=1e-3)
    assert at(image, 0) == approx([0.5, 0.1, 0.2, 0.8], abs=1e-3)
    assert at(image, 0.6) == approx([0.5, 0, 0.25, 0.75], abs=1e-3)


def test_there_is_no_limit_to_the_layers():
    stack = {"instances": {"type": "grid", "count": [1, 1, 200], "spacing": 0.01},
             "children": [square(unlit(opacity=0.01), 2)]}
    assert radiance(scene(stack), "--size", 80) == approx(1 - 0.99**200, abs=1e-4)


def test_adding_and_multiplying():
    def over_grey(blend):
        return at(radiance(scene(square(unlit([0.5, 0.25, 0], blend=blend)), background=[0.4] * 3)))[:3]

    assert over_grey("add") == approx([0.9, 0.65, 0.4]) and over_grey("multiply") == approx([0.2, 0.1, 0])


def test_depth_test_and_depth_write():
    front = square(unlit("#f00"), position=[0, 0, 1])
    assert at(render(scene(square(unlit("#0f0", depthTest=False)), front)))[1] == 255
    assert at(render(scene(square(unlit("#0f0")), {**front, "material": unlit("#f00", depthWrite=False)})))[1] == 255


def test_glass_tints_and_absorbs_what_is_behind_it():
    wall = square(unlit([0.8] * 3), 2, position=[0, 0, -1])
    assert at(radiance(scene(square({**GLASS, "color": [1, 0.5, 0]}), wall)))[:3] == approx([0.8, 0.4, 0], abs=0.01)
    thick = {**GLASS, "thickness": 1, "attenuationDistance": 0.5, "attenuationColor": [1, 0.5, 0.1]}
    assert at(radiance(scene(square(thick), wall)))[:3] == approx([0.8, 0.2, 0.008], abs=0.01)
    twice = scene(square(thick), square(thick, position=[0, 0, 1]), wall)
    assert at(radiance(twice))[:3] == approx([0.8, 0.05, 0], abs=0.01)


def test_thick_glass_bends_by_snells_law_and_disperses():
    edge = square(unlit(), 4, position=[2, 0, -3])
    tilted = {"rotation": [0, 45, 0], "children": [square({**GLASS, "thickness": 1, "dispersion": 10}, 2.5)]}
    lit = radiance(scene(tilted, edge, background="#000"))[32, 6:58, :3].sum(0)
    shift = np.sin(np.pi / 4 - np.arcsin(np.sin(np.pi / 4) / np.array([1.375, 1.5, 1.625])))
    assert lit == approx(26 - 32 * shift, abs=0.6)


def test_rough_glass_blurs():
    def edge_width(roughness):
        objects = [square({**GLASS, "roughness": roughness}, 2), square(unlit(), 2, position=[1, 0, -1])]
        row = radiance(scene(*objects, background="#000"))[32, :, 0]
        return ((row > 0.1) & (row < 0.9)).sum()

    assert edge_width(0) == 0 < edge_width(0.3) < edge_width(0.5)


def test_glass_over_nothing_is_see_through_but_for_its_reflection():
    image = radiance(scene(ball({"transmission": 1, "roughness": 0}), environment=FURNACE))
    assert at(image) == approx(0.04, abs=0.005) and at(image, 0.87)[3] > 0.15
