#include "render/raster/drawables.h"

#include "render/resources/materials.h"

namespace limn {
namespace {

BlendMode blend_mode_of(const Instance& instance) {
  const Material& material = *instance.material;
  if (material.is_glass() && !is_unlit(instance))
    return is_clear_glass(material) ? BlendMode::ClearGlass : BlendMode::Glass;
  switch (material.alpha_mode) {
    case AlphaMode::Blend: return BlendMode::Blend;
    case AlphaMode::Add: return BlendMode::Add;
    case AlphaMode::Multiply: return BlendMode::Multiply;
    default: return BlendMode::Opaque;
  }
}

}  // namespace

Drawables::Drawables(std::span<const Instance> instances, std::vector<ClipPlane> clip_planes,
                     const ShaderGlobals& globals, std::shared_ptr<const void> owner)
    : owner_(std::move(owner)), instances_(instances), clip_planes_(std::move(clip_planes)) {
  using GroupKey = std::tuple<const Mesh*, const Material*, Traits, bool>;
  using BatchKey = std::tuple<const Material*, VertexLayout, Topology, bool, const Mesh*>;
  std::map<GroupKey, size_t> groups;
  std::map<BatchKey, uint32_t> batches;
  auto group = groups.end();
  for (const Instance& instance : instances_) {
    const GroupKey key(instance.mesh, instance.material, instance.traits, instance.mirrored());
    if (group == groups.end() || group->first != key) group = groups.try_emplace(key, groups.size()).first;
    if (group->second == groups_.size()) {
      // A custom shader is told where its mesh lies.
      const BatchKey shared(instance.material, VertexLayout(*instance.mesh), instance.mesh->topology,
                            instance.traits.receives_shadow, instance.material->shader ? instance.mesh : nullptr);
      const auto [batch, is_new] = batches.try_emplace(shared, batches.size());
      if (is_new) batches_.push_back({&instance, blend_mode_of(instance)});
      groups_.push_back({batch->second, {}});
      if (instance.material->shader) globals_ = globals;
    }
    groups_[group->second].instances.push_back(&instance);
    batches_[groups_[group->second].batch].tinted |= instance.tint != vec4(1);
    bounds_.add(instance.bounds);
  }
}

Drawables Drawables::with_ground(const Instance& ground) const {
  Drawables grounded = *this;
  grounded.serial = next_serial();
  grounded.ground_ = &ground;
  grounded.groups_.push_back({uint32_t(batches_.size()), {&ground}});
  grounded.batches_.push_back({&ground, blend_mode_of(ground)});
  grounded.bounds_.add(ground.bounds);
  return grounded;
}

bool Drawables::equals(const Drawables& other) const {
  const auto same_batch = [](const Batch& a, const Batch& b) { return *a.example->material == *b.example->material; };
  const auto same_instance = [](const Instance* a, const Instance* b) {
    if (a == b) return true;
    Instance copy = *b;
    copy.material = a->material;  // the batches have compared their values
    return *a == copy;
  };
  const auto same_group = [&](const Group& a, const Group& b) {
    return a.batch == b.batch && std::ranges::equal(a.instances, b.instances, same_instance);
  };
  return clip_planes_ == other.clip_planes_ && globals_ == other.globals_ &&
         std::ranges::equal(batches_, other.batches_, same_batch) &&
         std::ranges::equal(groups_, other.groups_, same_group);
}

std::vector<const Mesh*> Drawables::meshes() const {
  std::vector<const Mesh*> meshes(groups_.size());
  std::ranges::transform(groups_, meshes.begin(), [](const Group& group) { return group.instances[0]->mesh; });
  return meshes;
}

int Drawables::stroke_margin() const {
  float widest = 0;
  for (const Batch& batch : batches_) widest = std::max(widest, stroke_radius(*batch.example));
  return int(std::ceil(widest));
}

Rect Drawables::covered(const View& view) const {
  constexpr size_t most_boxes = 4096;
  size_t clusters = 0;
  for (const Instance& instance : instances_) clusters += instance.mesh->clusters.size();
  if (instances_.size() > most_boxes) return screen_rect(view, bounds_).grown(stroke_margin()).clipped(view.whole());
  Rect rect;
  for (const Group& group : groups_) {
    for (const Instance* instance : group.instances) {
      const Mesh& mesh = *instance->mesh;
      for (const Box& box : clusters <= 4 * most_boxes ? std::span(mesh.clusters) : std::span(&mesh.bounds, 1)) {
        rect = rect.joined(screen_rect(view, box, instance->matrix));
      }
    }
  }
  return rect.empty() ? rect : rect.grown(stroke_margin()).clipped(view.whole());
}

float stroke_radius(const Instance& instance) {
  const Material& material = *instance.material;
  if (instance.mesh->topology == Topology::Triangles && !material.wireframe) return 0;
  return std::max((instance.mesh->topology == Topology::Points ? material.point_size : material.line_width) / 2, 1e-3F);
}

}  // namespace limn
