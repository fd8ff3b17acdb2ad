#include "render/staging.h"

#include "base/error.h"
#include "base/stopwatch.h"
#include "render/materials.h"
#include "scene/deform.h"

namespace limn {
namespace {

const CustomShader* vertex_shader(const Material& material) {
  return material.shader && material.shader->defines("vertex") ? material.shader.get() : nullptr;
}

bool shows(const Detail& detail, const View& view) {
  const double distance = view.orthographic ? 1 : glm::distance(detail.centre, view.eye);
  const double pixels = std::min(detail.diameter * view.focal.y / distance, 1e300);
  return pixels >= detail.from && pixels < detail.below;
}

dmat4 facing(const View& view, const dmat4& matrix) {
  const dvec3 scale(glm::length(dvec3(matrix[0])), glm::length(dvec3(matrix[1])), glm::length(dvec3(matrix[2])));
  return Transform{matrix[3], view.axes, scale}.matrix();
}

}  // namespace

MeshRef Staging::move_vertices(Gpu& gpu, const Instance& instance) {
  const Material& material = *instance.material;
  const Mesh& source = *instance.mesh;
  constexpr int row = 256;
  constexpr size_t chunk = size_t{row} * 1024;
  std::map<std::string, const TextureUse*> maps;
  if (material.has(Map::Displacement)) maps["displacementMap"] = &material.maps.at(Map::Displacement);
  const CustomShader* custom = vertex_shader(material);
  Defines defines = vertex_defines(instance, false).add(map_defines(maps)).add("ROW", row);
  defines.add_if(custom != nullptr, "CUSTOM_VERTEX");
  const gl::Program& program = gpu.programs.use("cover.vert", "move.frag", defines, custom);
  unmoved_.bind(program);
  bind_material(gpu, program, material);
  program.set("u_displacementScale", material.displacement_scale);
  program.set("u_meshCentre", unmoved_.slot(source).centre);
  program.set_int("u_base", int(unmoved_.slot(source).base));
  program.set_int("u_last", int(source.positions.size() - 1));

  std::vector<vec4> positions(source.positions.size() + row);
  std::vector<vec4> normals(positions.size());
  for (size_t first = 0; first < source.positions.size(); first += chunk) {
    const ivec2 size(row, (std::min(chunk, source.positions.size() - first) + row - 1) / row);
    target_.use(size, {GL_RGBA32F, GL_RGBA32F});
    program.set_int("u_first", int(first));
    draw_cover();
    target_.read(0, {ivec2(0), size}, &positions[first]);
    target_.read(1, {ivec2(0), size}, &normals[first]);
  }
  Mesh mesh = drawn_copy(source);
  std::copy_n(positions.begin(), mesh.positions.size(), mesh.positions.begin());
  // A normal that was not set turns as the faces around it do, which keeps creases and hides seams.
  const std::vector<vec3> before = mean_face_normals(source);
  const std::vector<vec3> after = mean_face_normals(mesh);
  for (size_t i = 0; i < mesh.normals.size(); ++i) {
    mesh.normals[i] = normals[i].w > 0 ? vec3(normals[i]) : vec3(normals[i]) + after[i] - before[i];
  }
  return within(custom != nullptr ? custom->file : "displacementMap", [&] { return seal(std::move(mesh)); });
}

std::unique_ptr<Drawables> Staging::stage(Gpu& gpu, const Shot& shot) {
  const Stopwatch stopwatch("stage");
  const World& world = *shot.world;
  gpu.time = float(shot.scene->time);
  gpu.resolution = shot.scene->output.size;
  std::map<std::pair<const Mesh*, const Material*>, const Instance*> moving;
  bool changes = !world.details.empty();
  for (const Instance& instance : world.instances) {
    changes |= instance.traits.faces_camera;
    if (instance.material->shader || instance.material->has(Map::Displacement))
      moving.try_emplace({instance.mesh, instance.material}, &instance);
  }
  std::erase_if(moving, [](const auto& item) {
    return !item.first.second->has(Map::Displacement) && !vertex_shader(*item.first.second);
  });
  if (!changes && moving.empty())
    return std::make_unique<Drawables>(shot, std::nullopt, std::vector<std::shared_ptr<const void>>());

  std::vector<const Mesh*> sources;
  sources.reserve(moving.size());
  for (const auto& [key, example] : moving) sources.push_back(example->mesh);
  unmoved_.require(sources);
  std::map<uint64_t, MeshRef> earlier = std::exchange(moved_, {});
  std::map<const Instance*, const Mesh*> replacements;
  std::vector<std::shared_ptr<const void>> owned;
  for (const auto& [pair, example] : moving) {
    Hash key =
        Hash().add(example->mesh->serial).add(example->material->shader ? vec3(gpu.resolution, gpu.time) : vec3(0));
    add_to_hash(key, *example->material);
    const MeshRef& mesh = moved_[key.value()] =
        earlier.contains(key.value()) ? earlier[key.value()] : move_vertices(gpu, *example);
    replacements[example] = mesh.get();
    owned.push_back(mesh);
  }
  std::vector<Instance> adjusted;
  for (Instance instance : world.instances) {
    if (instance.detail >= 0 && !shows(world.details[instance.detail], shot.view)) continue;
    if (const auto found = moving.find({instance.mesh, instance.material}); found != moving.end())
      instance.mesh = replacements[found->second];
    if (instance.traits.faces_camera) instance.matrix = facing(shot.view, instance.matrix);
    instance.traits.faces_camera = false;
    instance.bounds = instance.mesh->bounds.transformed(instance.matrix);
    adjusted.push_back(instance);
  }
  return std::make_unique<Drawables>(shot, std::move(adjusted), std::move(owned));
}

}  // namespace limn
