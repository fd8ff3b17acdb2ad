import numpy as np
import pytest
from pytest import approx

from helpers import FRONT, SIDE, Gltf, area, at, ball, box, centroid, data, limn, read, render, scene, square, unlit
from helpers import write


def test_a_point_lands_where_the_pinhole_puts_it():
    camera = {"position": [0, 0, 4], "target": [0, 0, 0], "intrinsics": {"fx": 100, "fy": 80, "cx": 25, "cy": 40}}
    image = render(scene(ball(unlit(), 0.15, position=[0.6, 0.5, -1]), camera=camera))
    assert centroid(image[..., 3]) == approx([25 + 100 * 0.6 / 5, 40 - 80 * 0.5 / 5], abs=0.15)


def test_orbit_and_radii_place_the_eye():
    camera = {"orbit": {"azimuth": 90, "elevation": 30, "radii": 2}, "fov": 90}
    cameras = render(scene(box(size=[2, 3, 6], position=[1, 1, 1]), camera=camera), to="c.json", pass_="cameras")
    assert np.array(cameras["frames"][0]["transform_matrix"])[:3, 3] == approx([1 + 7 * 0.75**0.5, 4.5, 1])
    assert cameras["fl_y"] == approx(SIDE / 2)


def test_edges_move_by_less_than_a_pixel():
    assert sorted(set(render(scene(square(position=[1 / 64, 1 / 64, 0])))[..., 3].ravel())) == [0, 64, 128, 255]


@pytest.mark.parametrize("size, offset", [(1e-6, 0), (1, 1e7), (1e7, -1e9)])
@pytest.mark.parametrize("view", ["30,20", "top", "-120,-60"])
@pytest.mark.parametrize("kind", ["perspective", "orthographic"])
def test_framing_is_tight_at_any_scale_and_place(size, offset, view, kind):
    def picture(size, offset):
        thing = box({}, [size, size / 2, size / 3], position=[offset] * 3)
        return render(scene(thing, camera={"type": kind}), "--view", view, "--size", 100, "--margin", 0.1)

    image = picture(size, offset)
    covered = np.argwhere(image[..., 3] > 0)
    assert min(covered.min(), 99 - covered.max()) in (10, 11)
    assert np.abs(image - picture(1, 0)).mean() < 0.2


def test_a_turntable_is_fitted_once_and_repeats_no_frame():
    cameras = render(scene(box(size=[3, 1, 1]), camera={}), "--turntable", 4, to="c.json", pass_="cameras")
    eyes = np.array([frame["transform_matrix"] for frame in cameras["frames"]])[:, :3, 3]
    assert np.ptp(np.linalg.norm(eyes, axis=1)) < 1e-9
    assert np.degrees(np.arctan2(eyes[:, 0], eyes[:, 2])) % 360 == approx([30, 120, 210, 300])


def test_a_spinning_subject_keeps_its_light():
    lights = [{"direction": [-1, 0, 0], "intensity": 3}]
    spin = scene(ball(), lights=lights, turntable={"frames": 2, "mode": "spin"})
    assert at(render(spin, "--frames", 1), 0.7)[0] > 150
    assert at(render(spin, "--frames", 1, "--set", "/turntable/mode=orbit"), 0.7)[0] == 0


def test_a_thin_label_stays_in_front_across_a_huge_scene():
    objects = [square(unlit("#f00"), position=[0, 0, 1e-4]), square(unlit("#00f"), 1e4)]
    image = render(scene(*objects, camera={"position": [3, 1, 3], "target": [0, 0, 0], "fov": 5}))
    assert (image == [255, 0, 0, 255]).all()


def test_the_nearest_surface_wins_in_any_order():
    objects = [square(unlit("#f00"), position=[0, 0, 1]), square(unlit("#0f0"), 2)]
    assert (render(scene(*objects)) == render(scene(*objects[::-1]))).all()
    assert list(at(read("out.png"))) == [255, 0, 0, 255]


def test_a_models_camera_applies_only_by_name():
    model = Gltf()
    model["cameras"] = [{"name": "wide", "type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2}}]
    model["scenes"][0]["nodes"].append(model.append("nodes", {"camera": 0, "translation": [0, 0, 3]}))
    assert area(render(model.scene())) == approx(1)
    assert area(render(model.scene(), "--camera", "wide")) == approx(0.25)
    assert 'did you mean "wide"' in limn("scene.json", "--camera", "wde", status=2).errors


def test_a_camera_follows_its_path_and_its_object():
    camera = {"path": {"points": [[0, 0, 5], [4, 0, 5]], "curve": "linear", "duration": 2}, "lookAt": "it"}
    moving = ball(unlit(), 0.3, name="it", position={"keys": [[0, [0, 0, 0]], [2, [0, 6, 0]]]})
    assert centroid(render(scene(moving, camera=camera), "--time", 1, "-o", "cameras=c.json")[..., 3]) == approx(32)
    assert np.array(read("c.json")["frames"][0]["transform_matrix"])[:3, 3] == approx([2, 0, 5])


def test_view_sets_and_named_cameras():
    sides = scene(box(size=[1, 2, 3]), camera={"type": "orthographic"}, cameras={"near": FRONT})
    limn(write("a.json", sides), "--view", "six", "--view", "ring:3", "--view", "near", "-o", "depth={view}.npy")
    assert at(read("front.npy")) - at(read("right.npy")) == approx(-1)
    assert at(read("near.npy")) == approx(3.5)
    assert read("ring02.npy").any() and read("bottom.npy").any()

    def sphere(seed):
        cameras = render(sides, "--view", "sphere:50", "--seed", seed, to="c.json", pass_="cameras")
        return np.array([frame["transform_matrix"] for frame in cameras["frames"]])[:, :3, 2]

    assert np.abs(sphere(1).mean(0)).max() < 0.05
    assert (sphere(1) == sphere(1)).all() and (sphere(1) != sphere(2)).any()


def test_a_crop_is_a_part_of_the_picture():
    whole = scene(ball({}), background={"gradient": ["#000", "#fff"]})
    assert np.abs(render(whole, "--set", "/output/crop=[8,20,30,10]") - render(whole)[20:30, 8:38]).max() <= 1
    assert data(whole, "depth", "--set", "/output/crop=[8,20,30,10]").shape == (10, 30)
