#include "render/raster/staging.h"

#include "base/stopwatch.h"

namespace limn {
namespace {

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

/// What the drawables point into.
struct Staging::Staged {
  Shot shot;
  std::vector<Instance> instances = {};  // if they are not the world's own
  std::vector<MeshRef> meshes = {};
};

void Staging::adjust(Gpu& gpu, Staged& staged) {
  const Shot& shot = staged.shot;
  auto earlier = std::exchange(displacements_, {});
  std::map<std::pair<const Mesh*, const Material*>, const Mesh*> displaced;
  std::map<const Mesh*, int> uses;
  const auto displaced_mesh = [&](const Mesh& mesh, const Material& material) {
    const Mesh*& known = displaced[{&mesh, &material}];
    if (known != nullptr) return known;
    const std::pair key(mesh.serial, uses[&mesh]++);
    const ShaderGlobals globals = material.shader ? globals_of(*shot.scene) : ShaderGlobals();
    Displacement& displacement = displacements_[key] = std::move(earlier[key]);
    staged.meshes.push_back(displacement.get(gpu, {.mesh = Versioned(mesh), .material = material, .globals = globals}));
    return known = staged.meshes.back().get();
  };
  for (Instance instance : shot.world->instances) {
    if (instance.detail >= 0 && !shows(shot.world->details[instance.detail], shot.view)) continue;
    if (displaces(*instance.material)) instance.mesh = displaced_mesh(*instance.mesh, *instance.material);
    if (instance.traits.faces_camera) instance.matrix = facing(shot.view, instance.matrix);
    instance.traits.faces_camera = false;
    instance.bounds = instance.mesh->bounds.transformed(instance.matrix);
    staged.instances.push_back(instance);
  }
}

std::shared_ptr<const Drawables> Staging::stage(Gpu& gpu, const Shot& shot) {
  const Stopwatch stopwatch("stage");
  const auto staged = std::make_shared<Staged>(Staged{shot});
  const auto changes = [](const Instance& instance) {
    return instance.detail >= 0 || instance.traits.faces_camera || displaces(*instance.material);
  };
  const bool is_adjusted = std::ranges::any_of(shot.world->instances, changes);
  if (is_adjusted) {
    adjust(gpu, *staged);
  } else {
    displacements_.clear();
  }
  const auto drawables = std::make_shared<Drawables>(is_adjusted ? staged->instances : shot.world->instances,
                                                     shot.scene->clip_planes, globals_of(*shot.scene), staged);
  if (last_ && last_->equals(*drawables)) drawables->serial = last_->serial;
  last_world_ = shot.world;
  return last_ = drawables;
}

void Staging::make_room_for(const World& next) {
  if (!last_world_ || last_world_.get() == &next) return;
  if (std::ranges::equal(last_world_->instances, next.instances, {}, &Instance::mesh, &Instance::mesh)) return;
  last_world_.reset();
  last_.reset();
}

}  // namespace limn
