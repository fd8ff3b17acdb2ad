#include "render/raster/draw_list.h"

#include <glm/packing.hpp>

#include "base/stopwatch.h"

namespace limn {
namespace {

uint32_t two_halves(const vec2& pair) { return pair == vec2(1) ? 0x3c003c00 : glm::packHalf2x16(pair); }

InstanceRecord make_record(const Instance& instance, const MeshSlot& slot, const dvec3& origin, uint32_t first_id) {
  const dmat3 linear(instance.matrix);
  const double scale = (glm::length(linear[0]) + glm::length(linear[1]) + glm::length(linear[2])) / 3;
  return {.linear = linear,
          .origin = transform_point(instance.matrix, slot.centre) - origin,
          .scale = float(instance.mirrored() ? -scale : scale),
          .tint_red_green = two_halves({instance.tint.r, instance.tint.g}),
          .tint_blue_alpha = two_halves({instance.tint.b, instance.tint.a}),
          .first_texel = slot.first_texel,
          .first_id = first_id};
}

bool takes_part(const Drawables& drawables, const Group& group, PassKind pass_kind) {
  const Instance& instance = *group.instances[0];
  if (pass_kind != PassKind::Occlusion) return true;
  const BlendMode blend_mode = drawables.batches()[group.batch].blend_mode;
  return instance.traits.casts_shadow && instance.traits.cuts_mask == 0 && stroke_radius(instance) == 0 &&
         (blend_mode == BlendMode::Opaque || blend_mode == BlendMode::Blend);
}

}  // namespace

void DrawList::build(const Gpu& gpu, const Drawables& drawables, PassKind pass_kind, const dvec3& origin,
                     const Frustum* frustum) {
  const Stopwatch stopwatch("cull");
  drawables_ = &drawables;
  pass_kind_ = pass_kind;
  origin_ = origin;
  draws_.clear();
  ranges_.clear();
  std::vector<InstanceRecord> records;
  uint32_t next_id = 1;
  for (const Group& group : drawables.groups()) {
    if (!takes_part(drawables, group, pass_kind)) continue;
    const Mesh& mesh = *group.instances[0]->mesh;
    const MeshSlot& slot = gpu.meshes.slot(mesh);
    const auto first = uint32_t(draws_.size());
    for (const Instance* instance : group.instances) {
      if (frustum != nullptr && frustum->overlap(instance->bounds) == Frustum::Overlap::None) continue;
      draws_.push_back(
          {.instance = instance, .first_id = next_id, .first_face = slot.first_face, .batch = group.batch});
      records.push_back(make_record(*instance, slot, origin, next_id));
      next_id += mesh.faces.size();
    }
    if (draws_.size() > first) ranges_.push_back({first, uint32_t(draws_.size()) - first});
  }
  records_.assign(records);
  ids_ = FaceIds(draws_);
}

void DrawList::add_next_poses(const Gpu& gpu, const Drawables& next) {
  std::unordered_map<uint64_t, const Instance*> by_key;
  for (const Instance& instance : next.instances()) by_key[instance.key] = &instance;
  std::vector<InstanceRecord> records;
  for (const Draw& draw : draws_) {
    // Something that vanishes, or whose shape is made anew with other vertices, is taken to stay where it is.
    const Instance* later = draw.instance;
    if (const auto found = by_key.find(later->key); found != by_key.end()) {
      const Mesh& other = *found->second->mesh;
      if (other.positions.size() == later->mesh->positions.size() && VertexLayout(other) == VertexLayout(*later->mesh))
        later = found->second;
    }
    const MeshSlot& slot = gpu.meshes.slot(*later->mesh);
    records.push_back(make_record(*later, slot, origin_, draw.first_id));
  }
  next_records_.assign(records);
}

void DrawList::bind(const gl::Program& program) const {
  program.bind("u_instances", records_);
  program.bind("u_nextInstances", next_records_);
}

}  // namespace limn
