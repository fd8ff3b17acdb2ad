#include "render/drawables.h"

#include "render/materials.h"

namespace limn {
namespace {

Role role_of(const Instance& instance) {
  const Material& material = *instance.material;
  if (material.is_glass() && !is_unlit(instance)) return is_clear_glass(material) ? Role::ClearGlass : Role::Glass;
  switch (material.alpha_mode) {
    case AlphaMode::Blend: return Role::Blend;
    case AlphaMode::Add: return Role::Add;
    case AlphaMode::Multiply: return Role::Multiply;
    default: return Role::Opaque;
  }
}

}  // namespace

Drawables::Drawables(const Shot& shot, std::optional<std::vector<Instance>> adjusted,
                     std::vector<std::shared_ptr<const void>> owned)
    : shot_(shot),
      adjusted_(std::move(adjusted)),
      owned_(std::move(owned)),
      instances_(adjusted_ ? *adjusted_ : shot.world->instances) {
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
      if (is_new) batches_.push_back({&instance, role_of(instance)});
      groups_.push_back({batch->second, {}});
    }
    groups_[group->second].instances.push_back(&instance);
    batches_[groups_[group->second].batch].tinted |= instance.tint != vec4(1);
    bounds_.add(instance.bounds);
  }
}

void Drawables::add_ground(const Instance& ground) {
  (void)fingerprint();
  ground_ = ground;
  groups_.push_back({uint32_t(batches_.size()), {&ground_}});
  batches_.push_back({&ground_, role_of(ground_)});
  bounds_.add(ground_.bounds);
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

uint64_t Drawables::fingerprint() const {
  if (fingerprint_) return *fingerprint_;
  Hash hash;
  for (const Batch& batch : batches_) {
    add_to_hash(hash, *batch.example->material);
    if (batch.example->material->shader) hash.add(scene().time);
  }
  for (const Group& group : groups_) {
    hash.add(group.batch).add(group.instances[0]->mesh->serial).add(group.instances[0]->traits);
    for (const Instance* instance : group.instances) hash.add(instance->matrix).add(instance->tint);
  }
  for (const ClipPlane& plane : scene().clip_planes) hash.add(plane);
  return *(fingerprint_ = hash.value());
}

void make_resident(Gpu& gpu, const Drawables& drawables, const Drawables* twins) {
  std::vector<const Mesh*> meshes;
  for (const Drawables* each : {&drawables, twins != nullptr ? twins : &drawables}) {
    for (const Group& group : each->groups()) meshes.push_back(group.instances[0]->mesh);
  }
  gpu.meshes.require(std::move(meshes));
  gpu.time = float(drawables.scene().time);
}

float stroke_radius(const Instance& instance) {
  const Material& material = *instance.material;
  if (instance.mesh->topology == Topology::Triangles && !material.wireframe) return 0;
  return std::max((instance.mesh->topology == Topology::Points ? material.point_size : material.line_width) / 2, 1e-3F);
}

}  // namespace limn
