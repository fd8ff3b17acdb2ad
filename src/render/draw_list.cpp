#include "render/draw_list.h"

#include <bit>
#include <glm/packing.hpp>

#include "base/stopwatch.h"

namespace limn {
namespace {

/// As readPlaced in shaders/vertex.glsl reads it.
struct Record {
  std::array<vec4, 3> columns;
  uvec4 rest;
};

Record make_record(const Instance& instance, const MeshSlot& slot, const dvec3& origin, uint32_t first_id) {
  const dmat4& matrix = instance.matrix;
  const dvec3 offset = transform_point(matrix, slot.centre) - origin;
  const vec4& tint = instance.tint;
  const double mean =
      (glm::length(dvec3(matrix[0])) + glm::length(dvec3(matrix[1])) + glm::length(dvec3(matrix[2]))) / 3;
  const auto scale = float(instance.mirrored() ? -mean : mean);
  constexpr uint32_t two_ones = 0x3c003c00;
  const glm::uvec2 halves = tint == vec4(1)
                                ? glm::uvec2(two_ones)
                                : glm::uvec2(glm::packHalf2x16({tint.r, tint.g}), glm::packHalf2x16({tint.b, tint.a}));
  return {{vec4(vec3(matrix[0]), offset.x), vec4(vec3(matrix[1]), offset.y), vec4(vec3(matrix[2]), offset.z)},
          {first_id, halves, std::bit_cast<uint32_t>(scale)}};
}

bool takes_part(const Drawables& drawables, const Group& group, Purpose purpose) {
  const Instance& instance = *group.instances[0];
  if (purpose == Purpose::Color) return true;
  if (purpose == Purpose::Data) return !drawables.is_ground(instance);
  const Role role = drawables.batches()[group.batch].role;
  return instance.traits.casts_shadow && instance.traits.cuts_mask == 0 && stroke_radius(instance) == 0 &&
         (role == Role::Opaque || role == Role::Blend);
}

}  // namespace

void DrawList::build(const Gpu& gpu, const Drawables& drawables, Purpose purpose, const dvec3& origin,
                     const Frustum* frustum) {
  const Stopwatch stopwatch("cull");
  drawables_ = &drawables;
  purpose_ = purpose;
  origin_ = origin;
  draws_.clear();
  runs_.clear();
  std::vector<Record> records;
  uint32_t next_id = 1;
  for (const Group& group : drawables.groups()) {
    if (!takes_part(drawables, group, purpose)) continue;
    const Mesh& mesh = *group.instances[0]->mesh;
    const MeshSlot& slot = gpu.meshes.slot(mesh);
    const auto first = uint32_t(draws_.size());
    for (const Instance* instance : group.instances) {
      if (frustum != nullptr && frustum->overlap(instance->bounds) == Frustum::Overlap::None) continue;
      draws_.push_back({instance, next_id, slot.first_face, slot.base, group.batch});
      records.push_back(make_record(*instance, slot, origin, next_id));
      next_id += mesh.faces.size();
    }
    if (draws_.size() > first) runs_.push_back({first, uint32_t(draws_.size()) - first});
  }
  records_.assign(records);
  index_ids(next_id);
}

void DrawList::index_ids(uint32_t end) {
  first_ids_.clear();
  for (const Draw& draw : draws_) first_ids_.push_back(draw.first_id);
  first_ids_.push_back(end);
  coarse_shift_ = int(std::bit_width(end / (draws_.size() + 1)));
  coarse_.clear();
  uint32_t draw = 0;
  for (uint64_t step = 0; step <= (uint64_t(end) >> coarse_shift_) + 1; ++step) {
    while (draw + 1 < draws_.size() && first_ids_[draw + 1] <= step << coarse_shift_) ++draw;
    coarse_.push_back(draw);
  }
}

void DrawList::add_twins(const Gpu& gpu, const Drawables& twins) {
  std::unordered_map<uint64_t, const Instance*> by_key;
  for (const Instance& instance : twins.instances()) by_key[instance.key] = &instance;
  std::vector<Record> records;
  for (const Draw& draw : draws_) {
    // Something that vanishes, or whose shape is made anew with other vertices, is taken to stay where it is.
    const Instance* twin = draw.instance;
    if (const auto found = by_key.find(twin->key); found != by_key.end() && !drawables_->is_ground(*twin)) {
      const Mesh& other = *found->second->mesh;
      if (other.positions.size() == twin->mesh->positions.size() && VertexLayout(other) == VertexLayout(*twin->mesh))
        twin = found->second;
    }
    const MeshSlot& slot = gpu.meshes.slot(*twin->mesh);
    records.push_back(make_record(*twin, slot, origin_, slot.base));
  }
  twins_.assign(records);
}

void DrawList::bind(const gl::Program& program) const {
  program.bind("u_instances", records_);
  program.bind("u_twins", twins_);
}

}  // namespace limn
