"""Runs inside Blender: renders a model with Cycles at 128 samples, from the first view of a transforms.json."""

import json
import math
import os
import sys

import bpy
import mathutils
import numpy

setattr(numpy, "bool", bool)  # Debian's glTF importer still uses this name
model, environment, cameras, output = sys.argv[sys.argv.index("--") + 1:]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=model)
scene = bpy.context.scene

scene.world = bpy.data.worlds.new("world")
scene.world.use_nodes = True
tree = scene.world.node_tree
sky = tree.nodes.new("ShaderNodeTexEnvironment")
sky.image = bpy.data.images.load(environment)
tree.links.new(sky.outputs["Color"], tree.nodes["Background"].inputs["Color"])

with open(cameras) as file:
    view = json.load(file)
scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
scene.collection.objects.link(scene.camera)
z_up = mathutils.Matrix.Rotation(math.pi / 2, 4, "X")
scene.camera.matrix_world = z_up @ mathutils.Matrix(view["frames"][0]["transform_matrix"])
scene.camera.data.angle = view["camera_angle_x"]
scene.camera.data.clip_start = 1e-4

# Otherwise as Blender comes, with adaptive sampling. Debian's build has no denoiser.
scene.render.engine = "CYCLES"
scene.cycles.samples = 128
scene.cycles.use_denoising = False
scene.render.film_transparent = True
scene.render.resolution_x, scene.render.resolution_y = view["w"], view["h"]
scene.render.filepath = os.path.abspath(output)
bpy.ops.render.render(write_still=True)
