#include "render/trace/ray_scene.h"

#include "render/resources/materials.h"

namespace limn {
namespace {

constexpr uint8_t bit(Sight sight) { return uint8_t(1 << int(sight)); }

uint8_t sights_of(const Instance& instance, BlendMode blend_mode) {
  const Material& material = *instance.material;
  if (instance.traits.cuts_mask != 0) return 0;
  const bool is_underlay = !material.depth_write && blend_mode == BlendMode::Opaque;
  uint8_t sights = bit(!material.depth_test ? Sight::Overlay : (is_underlay ? Sight::Underlay : Sight::Camera));
  if (stroke_radius(instance) > 0) return sights;
  const bool casts = instance.traits.casts_shadow && blend_mode != BlendMode::Add && blend_mode != BlendMode::Multiply;
  sights |= bit(Sight::Sharp);
  if (casts || may_glow(material)) sights |= bit(Sight::Scattered);
  return casts ? sights | bit(Sight::Shadow) : sights;
}

bool is_polished(const Material& material) {
  const bool has_no_diffuse = (material.metallic == 1 && !material.has(Map::MetallicRoughness)) ||
                              (material.transmission == 1 && !material.has(Map::Transmission));
  const bool has_no_rough_layer =
      material.sheen_color == vec3(0) && material.anisotropy == 0 && material.clearcoat == 0;
  return material.lighting == Lighting::Pbr && !material.shader && material.roughness < 0.02F && has_no_diffuse &&
         has_no_rough_layer;
}

RayTraits traits_of(const Draw& draw, BlendMode blend_mode, bool is_placed, const dvec3& origin) {
  const Instance& instance = *draw.instance;
  const Material& material = *instance.material;
  const bool is_glass = blend_mode == BlendMode::Glass || blend_mode == BlendMode::ClearGlass;
  const bool is_solid_glass = is_glass && material.thickness > 0;
  const bool is_stroke = stroke_radius(instance) > 0;
  const Cull cull = is_stroke || is_solid_glass ? Cull::None : instance.cull();
  return {.instance = &instance,
          .material = &material,
          .reach = glm::max(glm::abs(instance.bounds.low - origin), glm::abs(instance.bounds.high - origin)),
          .batch = draw.batch,
          .blend_mode = blend_mode,
          .sights = sights_of(instance, blend_mode),
          .seen_sides = uint8_t(cull == Cull::None ? 3 : (cull == Cull::Back ? 1 : 2)),
          .is_sheer = is_glass || material.alpha_mode != AlphaMode::Opaque,
          .is_solid_glass = is_solid_glass && !is_stroke,
          .is_polished = is_polished(material),
          .takes_light_from_behind = is_glass || material.translucency > 0,
          .is_unlit = is_unlit(instance),
          .is_stroke = is_stroke,
          .flips_winding = is_placed && instance.mirrored()};
}

RTCRay to_embree(const Ray& ray) {
  RTCRay made{};
  std::tie(made.org_x, made.org_y, made.org_z) = std::tie(ray.origin.x, ray.origin.y, ray.origin.z);
  std::tie(made.dir_x, made.dir_y, made.dir_z) = std::tie(ray.direction.x, ray.direction.y, ray.direction.z);
  made.tfar = ray.length;
  made.mask = ~0U;
  return made;
}

/// Rounding moves each coordinate by a share of its `reach`. That along the normal matters most, so a wide floor still
/// has a small margin.
float margin_for(const vec3& normal, const vec3& reach) {
  return 0x1p-19F * glm::dot(glm::abs(normal), reach) + 0x1p-25F * largest(reach);
}

uint32_t draw_of(const RTCHit& hit) { return hit.instID[0] != RTC_INVALID_GEOMETRY_ID ? hit.instID[0] : hit.geomID; }

}  // namespace

bool may_glow(const Material& material) {
  return material.lighting != Lighting::Unlit &&
         (material.emissive * material.emissive_strength != vec3(0) || surface_shader(material) != nullptr);
}

/// Embree's context for one ray, with what its filter needs.
struct RayScene::RayContext : RTCIntersectContext {
  RayContext(const RayScene& owner, const Ray& traced, Sight with)
      : RTCIntersectContext{}, scene(owner), ray(traced), sight(with) {
    rtcInitIntersectContext(this);
  }

  /// Has Embree ask `accepts(context, draw, is_front)` about each face that is not clipped away.
  template <class Accepts>
  void filter_by(Accepts /*accepts*/) {
    filter = [](const RTCFilterFunctionNArguments* arguments) {
      auto& context = *static_cast<RayContext*>(arguments->context);
      // For an instance, both are in its own space.
      const auto& local = *reinterpret_cast<const RTCRay*>(arguments->ray);
      const auto& hit = *reinterpret_cast<const RTCHit*>(arguments->hit);
      const RayTraits& draw = context.scene.draws_[draw_of(hit)];
      const bool is_front =
          (hit.Ng_x * local.dir_x + hit.Ng_y * local.dir_y + hit.Ng_z * local.dir_z < 0) != draw.flips_winding;
      const bool is_there = !context.scene.is_clipped(draw, context.ray.origin + context.ray.direction * local.tfar);
      if (!is_there || !Accepts()(context, draw, is_front)) arguments->valid[0] = 0;
    };
  }

  const RayScene& scene;
  const Ray& ray;
  Sight sight;
  uint8_t masks = 0;
  bool met_sheer = false;
  const RayHit* touched = nullptr;
};

RayScene::RayScene(const DrawList& list, const RayGeometry& geometry)
    : list_(list), geometry_(geometry), embree_(embree()) {
  for (const Draw& draw : list.draws()) {
    const bool is_placed = geometry.placed_vertices[draws_.size()] != nullptr;
    const RayTraits& traits = draws_.emplace_back(
        traits_of(draw, list.drawables().batches()[draw.batch].blend_mode, is_placed, list.origin()));
    any_sights_ |= traits.sights;
    filters_shadows_ |= traits.is_sheer || (traits.sights & bit(Sight::Shadow)) == 0;
    has_masks_ |= draw.instance->traits.cuts_mask != 0;
    solids_ += traits.is_solid_glass ? 1 : 0;
  }
  for (const ClipPlane& plane : list.drawables().clip_planes()) {
    clip_planes_.emplace_back(plane.normal, glm::dot(plane.normal, list.origin() - plane.point));
    filters_shadows_ = true;
  }
}

bool RayScene::is_clipped(const RayTraits& draw, const vec3& point) const {
  const auto cuts = [&](const vec4& plane) { return glm::dot(plane, vec4(point, 1)) < 0; };
  return !clip_planes_.empty() && draw.instance->traits.clipped && std::ranges::any_of(clip_planes_, cuts);
}

uint8_t RayScene::masks_along(const Ray& ray) const {
  if (!has_masks_) return 0;
  RayContext context(*this, ray, Sight::Camera);
  context.filter_by([](RayContext& self, const RayTraits& draw, bool is_front) {
    if (draw.shows(is_front)) self.masks |= draw.instance->traits.cuts_mask;
    return false;
  });
  RTCRay traced = to_embree(ray);
  embree_.rtcOccluded1(geometry_.scene.get(), &context, &traced);
  return context.masks;
}

std::array<vec3, 3> RayScene::corners(uint32_t draw, uint32_t face) const {
  const Instance& instance = *draws_[draw].instance;
  const uvec3 indices = instance.mesh->faces[face];
  if (const vec3* placed = geometry_.placed_vertices[draw])
    return {placed[indices.x], placed[indices.y], placed[indices.z]};
  const auto place = [&](uint32_t index) {
    return vec3(transform_point(instance.matrix, instance.mesh->positions[index]) - list_.origin());
  };
  return {place(indices.x), place(indices.y), place(indices.z)};
}

RayHit RayScene::point_on(uint32_t draw, uint32_t face, const vec2& barycentrics, const vec3& direction) const {
  const auto [a, b, c] = corners(draw, face);
  const vec3 reach = glm::max(glm::abs(a), glm::max(glm::abs(b), glm::abs(c)));
  const vec3 normal = normalize_or(glm::cross(b - a, c - a), -direction);
  const bool faces_ray = glm::dot(normal, direction) < 0;
  const Instance& instance = *draws_[draw].instance;
  float margin = margin_for(normal, reach);
  bool is_mirrored = draws_[draw].flips_winding;
  if (geometry_.placed_vertices[draw] == nullptr) {
    margin += 0x1p-19F * float(largest(reach) + glm::distance(dvec3(instance.matrix[3]), list_.origin()));
    is_mirrored = instance.mirrored();
  }
  return {.draw = draw,
          .face = face,
          .barycentrics = barycentrics,
          .position = a + (b - a) * barycentrics.x + (c - a) * barycentrics.y,
          .normal = faces_ray ? normal : -normal,
          .margin = margin,
          .is_front = faces_ray != is_mirrored};
}

RayHit RayScene::nearest(RayContext& context) const {
  RTCRayHit traced{to_embree(context.ray), {}};
  traced.hit.geomID = traced.hit.instID[0] = RTC_INVALID_GEOMETRY_ID;
  embree_.rtcIntersect1(geometry_.scene.get(), &context, &traced);
  if (traced.hit.geomID == RTC_INVALID_GEOMETRY_ID) return {};
  const uint32_t draw = draw_of(traced.hit);
  const Ray& ray = context.ray;
  if (geometry_.placed_vertices[draw] != nullptr) {
    // The common case, which reads no vertices.
    const vec3 normal = normalize_or(vec3(traced.hit.Ng_x, traced.hit.Ng_y, traced.hit.Ng_z), -ray.direction);
    const bool faces_ray = glm::dot(normal, ray.direction) < 0;
    return {.draw = draw,
            .face = traced.hit.primID,
            .barycentrics = {traced.hit.u, traced.hit.v},
            .distance = traced.ray.tfar,
            .position = ray.origin + ray.direction * traced.ray.tfar,
            .normal = faces_ray ? normal : -normal,
            .margin = margin_for(normal, draws_[draw].reach + glm::abs(ray.origin)),
            .is_front = faces_ray != draws_[draw].flips_winding};
  }
  if (!draws_[draw].is_stroke) {
    RayHit hit = point_on(draw, traced.hit.primID, {traced.hit.u, traced.hit.v}, ray.direction);
    hit.distance = traced.ray.tfar;
    return hit;
  }
  const uint32_t strokes_a_face = draws_[draw].instance->mesh->topology == Topology::Triangles ? 3 : 1;
  const float along = traced.hit.u;
  const std::array on_edges = {vec2(along, 0), vec2(1 - along, along), vec2(0, 1 - along)};
  return {.draw = draw,
          .face = traced.hit.primID / strokes_a_face,
          .barycentrics = on_edges[traced.hit.primID % strokes_a_face],
          .distance = traced.ray.tfar,
          .position = ray.origin + ray.direction * traced.ray.tfar,
          .normal = -ray.direction,
          .margin = 1e-4F * traced.ray.tfar};
}

RayHit RayScene::intersect(const Ray& ray, Sight sight, uint8_t masks) const {
  RayContext context(*this, ray, sight);
  context.masks = masks;
  const auto accepts = [](RayContext& self, const RayTraits& draw, bool is_front) {
    if ((draw.sights & bit(self.sight)) == 0) return false;
    if (self.sight > Sight::Underlay) return true;
    const Traits& traits = draw.instance->traits;
    return draw.shows(is_front) && (self.masks & (traits.shows_in_mask | traits.hides_in_mask)) == traits.shows_in_mask;
  };
  // The nearest face is nearly always one that counts, and Embree is faster without a filter.
  const RayHit hit = nearest(context);
  if (hit.draw == RayHit::none) return hit;
  if (accepts(context, draws_[hit.draw], hit.is_front) && !is_clipped(draws_[hit.draw], hit.position)) return hit;
  context.filter_by(accepts);
  return nearest(context);
}

void RayScene::merge_touching_glass(const Ray& ray, RayHit& hit) const {
  if (solids_ < 2 || !draws_[hit.draw].is_solid_glass) return;
  const auto gap = float(draws_[hit.draw].instance->bounds.radius() * 1e-3);
  const Ray probe{hit.position - ray.direction * gap, ray.direction, 2 * gap};
  RayContext context(*this, probe, Sight::Sharp);
  context.touched = &hit;
  context.filter_by([](RayContext& self, const RayTraits& draw, bool is_front) {
    return draw.is_solid_glass && &draw != &self.scene.of(self.touched->draw) && is_front != self.touched->is_front;
  });
  RayHit other = nearest(context);
  if (other.draw == RayHit::none) return;
  other.distance = hit.distance;
  if (other.is_front) std::swap(hit, other);
  hit.also_leaves = other.draw;
  hit.margin += std::abs(glm::dot(other.position - hit.position, hit.normal)) + other.margin;
}

RayScene::Blockage RayScene::blockage(const Ray& ray) const {
  RayContext context(*this, ray, Sight::Shadow);
  if (filters_shadows_) {
    context.filter_by([](RayContext& self, const RayTraits& draw, bool) {
      const bool casts = (draw.sights & bit(Sight::Shadow)) != 0;
      self.met_sheer |= casts && draw.is_sheer;
      return casts && !draw.is_sheer;
    });
  }
  RTCRay traced = to_embree(ray);
  embree_.rtcOccluded1(geometry_.scene.get(), &context, &traced);
  if (traced.tfar < 0) return Blockage::Opaque;
  return context.met_sheer ? Blockage::Sheer : Blockage::None;
}

}  // namespace limn
