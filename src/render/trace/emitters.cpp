#include "render/trace/emitters.h"

#include "render/resources/materials.h"
#include "render/trace/sampling.h"

namespace limn {
namespace {

constexpr size_t most_groups = 32;
constexpr size_t most_faces = 1'000'000;  // the materials' own rays still find the others

}  // namespace

Emitters::Emitters(WaveShader& shader, const RayScene& scene) : scene_(scene), places_(scene.list().draws().size()) {
  std::vector<size_t> ends;  // of each draw's faces
  for (uint32_t draw = 0; draw < places_.size(); ++draw) {
    const RayTraits& traits = scene.of(draw);
    const size_t count = traits.instance->mesh->faces.size();
    const bool is_sampled = (traits.sights >> int(Sight::Scattered) & 1) != 0 && may_glow(*traits.instance->material) &&
                            traits.blend_mode != BlendMode::Multiply && faces_.size() + count <= most_faces;
    if (!is_sampled) continue;
    places_[draw].first = uint32_t(faces_.size());
    for (uint32_t face = 0; face < count; ++face) {
      const auto [a, b, c] = scene.corners(draw, face);
      faces_.push_back({draw, face, glm::length(glm::cross(b - a, c - a)) / 2});
    }
    ends.push_back(faces_.size());
  }
  const std::vector<float> powers = measure_power(shader);
  const size_t count = std::min(ends.size(), most_groups);
  for (size_t group = 0, first = 0; group < count; ++group) {
    const size_t end = ends[(group + 1) * ends.size() / count - 1];
    add_group(std::exchange(first, end), end, powers);
  }
}

std::optional<vec3> Emitters::even_radiance(uint32_t draw) const {
  const Instance& instance = *scene_.of(draw).instance;
  const Material& material = *instance.material;
  const bool varies = material.has(Map::Emissive) || material.has(Map::Light) || material.shader ||
                      material.clearcoat > 0 || material.alpha_mode != AlphaMode::Opaque || material.environment;
  return varies ? std::nullopt : std::optional(material.emissive * material.emissive_strength);
}

std::vector<float> Emitters::measure_power(WaveShader& shader) const {
  const DrawList& list = scene_.list();
  std::vector<float> powers(faces_.size());
  constexpr size_t part = size_t{1} << 16;
  for (size_t first = 0; first < faces_.size(); first += part) {
    const std::span<const Face> faces = std::span(faces_).subspan(first, std::min(part, faces_.size() - first));
    std::vector<uint32_t> counts(list.drawables().batches().size());
    for (const Face& face : faces) counts[scene_.of(face.draw).batch] += even_radiance(face.draw) ? 0 : 1;
    std::vector<uint32_t> next = shader.begin(counts);
    std::vector<uint32_t> slots(faces.size());
    for (size_t i = 0; i < faces.size(); ++i) {
      if (even_radiance(faces[i].draw)) continue;
      const Draw& draw = list.draws()[faces[i].draw];
      const auto [a, b, c] = scene_.corners(faces[i].draw, faces[i].index);
      slots[i] = next[draw.batch]++;
      // The footprint covers the face, so a map gives about its mean.
      shader.query(slots[i]) = {.draw = faces[i].draw,
                                .face = draw.first_face + faces[i].index,
                                .barycentrics = vec2(1.0F / 3),
                                .footprint = 2 * std::max(glm::distance(a, b), glm::distance(a, c)),
                                .direction = to_octahedral(glm::cross(c - a, b - a))};
    }
    shader.run(list);
    for (size_t i = 0; i < faces.size(); ++i) {
      const std::optional<vec3> even = even_radiance(faces[i].draw);
      powers[first + i] = std::max(luminance(even ? *even : shader.result(slots[i]).emission()), 0.0F) * faces[i].area;
    }
  }
  return powers;
}

void Emitters::add_group(size_t first, size_t end, const std::vector<float>& powers) {
  Distribution distribution({powers.data() + first, end - first});
  if (!(distribution.total() > 0 && distribution.total() < 1e30)) return;
  const auto intensity = float(distribution.total() / 4);
  Box box;
  for (const Face& face : std::span(faces_).subspan(first, end - first)) {
    if (face.index == 0) box.add(scene_.of(face.draw).instance->bounds);
    places_[face.draw].group = uint32_t(groups_.size());
  }
  groups_.push_back({.centre = box.centre() - scene_.list().origin(),
                     .radius = float(box.radius()),
                     .intensity = intensity,
                     .first = first,
                     .faces = std::move(distribution)});
}

const Emitters::Group* Emitters::group_of(uint32_t draw) const {
  return places_[draw].group == RayHit::none ? nullptr : &groups_[places_[draw].group];
}

float Emitters::density(const RayHit& hit, const vec3& receiver) const {
  const Group& group = groups_[places_[hit.draw].group];
  const size_t index = places_[hit.draw].first + hit.face;
  const vec3 offset = hit.position - receiver;
  const float distance = glm::length(offset);
  const float seen_area = faces_[index].area * std::abs(glm::dot(hit.normal, offset)) / distance;
  return seen_area > 0 ? group.faces.chance(index - group.first) * square(distance) / seen_area : 0;
}

Emitters::Point Emitters::sample(const Group& group, const vec3& receiver, vec2 random) const {
  const Face& face = faces_[group.first + group.faces.pick(random.x)];
  const float root = std::sqrt(random.x);
  const vec2 barycentrics(root * (1 - random.y), root * random.y);
  const vec3 towards_face = scene_.corners(face.draw, face.index)[0] - receiver;
  Point point{scene_.point_on(face.draw, face.index, barycentrics, towards_face)};
  point.hit.distance = glm::distance(point.hit.position, receiver);
  if (point.hit.distance == 0 || !scene_.of(face.draw).shows(point.hit.is_front)) return point;
  point.direction = (point.hit.position - receiver) / point.hit.distance;
  point.density = density(point.hit, receiver);
  return point;
}

}  // namespace limn
