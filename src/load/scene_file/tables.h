#pragma once

// The codecs that one table takes from another's file.

#include "geometry/curve.h"
#include "image/patterns.h"
#include "load/scene_file/codecs.h"
#include "scene/sequence.h"

namespace limn::scene_file {

using ShaderRef = std::shared_ptr<const CustomShader>;

extern const Custom<TextureUse> texture_codec;
extern const Custom<Panorama> panorama_codec;
extern const Custom<ShaderRef> shader_codec;
extern const Table<Material> material_table;
/// A material, or the name of one.
extern const Custom<MaterialRef> material_codec;
extern const Custom<MeshRef> shape_codec;
extern const Custom<Placements> instances_codec;
extern const Custom<Placements> particles_codec;
extern const Custom<dmat3> rotation_codec;
extern const Table<Light> light_table;
extern const Custom<Environment> environment_codec;
extern const Custom<Background> background_codec;
extern const Table<Object> object_table;
extern const Table<Camera> camera_table;
extern const Custom<std::vector<Viewpoint>> views_codec;

/// Reads the material that `field` names or describes into `material`, with channels of its own but the same draws.
void read_material_copy(Field field, Reading& reading, Material& material);
/// Whether a shape, which has been read, turns to the camera.
bool faces_camera(Field shape);
void check_pixel_shader(Field field, const ShaderRef& shader);
void curve_properties(Properties& p, Curve& curve);
void noise_properties(Properties& p, Noise& noise);
/// Position, rotation and scale, or a matrix.
void transform_properties(Properties& p, dmat4& matrix);
void inline_mesh_properties(Properties& p, MeshRef& shape);

/// The properties of an object that concern its model. `use_model` applies them.
struct ModelOptions {
  Field file;
  Field clip;
  Field variant;
  std::optional<bool> z_up;
  bool lights = true;
  std::vector<Field> hidden;
  std::map<std::string, Field> materials;
};

void model_properties(Properties& p, ModelOptions& options);
void use_model(const ModelOptions& options, Field material_for_all, Reading& reading, Object& object);
extern const Custom<Field> clip_codec;
/// Fails if the scene's own clip or variant is one that no model has.
void check_model_choices(const Reading& reading);

/// The objects and lights of another scene file, as children of `object`, with room for `more` children.
void include_objects(Field name, size_t more, Reading& reading, Object& object);

/// Loads the scene whose file has this root. The result plays the reading's timeline.
std::function<Scene(Moment)> read_scene(Field root, Reading& reading);
Type scene_type(Catalogue& catalogue);

}  // namespace limn::scene_file
