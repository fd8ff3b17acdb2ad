#include "render/resources/unseen_levels.h"

namespace limn {
namespace {

constexpr size_t light_texels = size_t{1} << 25;  // so few are simply kept whole
constexpr int least_side = 128;                   // for reflections, which may magnify

/// The most of the mesh's units that one unit of UV spans, rounded up to a power of two. A thousandth of the area may
/// span more, or any sliver with no UV area would decide.
double stretch_of(const Mesh& mesh, size_t uv_set) {
  if (uv_set >= mesh.uvs.size() || mesh.topology != Topology::Triangles) return infinity;
  const std::vector<vec2>& uvs = mesh.uvs[uv_set];
  std::map<double, double, std::greater<>> areas;  // by the stretch's exponent
  double total = 0;
  for (const uvec3& face : mesh.faces) {
    const glm::dmat2x3 edges(mesh.positions[face.y] - mesh.positions[face.x],
                             mesh.positions[face.z] - mesh.positions[face.x]);
    const glm::dmat2x3 gradients =
        edges * glm::inverse(glm::dmat2(uvs[face.y] - uvs[face.x], uvs[face.z] - uvs[face.x]));
    const double stretch = std::hypot(glm::length(gradients[0]), glm::length(gradients[1]));
    const double area = glm::length(glm::cross(edges[0], edges[1]));
    areas[std::isfinite(stretch) ? std::ceil(std::log2(stretch)) : infinity] += area;
    total += area;
  }
  double passed = 0;
  for (const auto& [exponent, area] : areas) {
    passed += area;
    if (passed > total / 1000) return std::exp2(exponent);
  }
  return 0;
}

/// The most pixels that one of the mesh's units can span.
double pixels_a_unit(const Instance& instance, const View& view) {
  const dmat3 linear(instance.matrix);
  const double scale = std::max({glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])});
  const dvec3 nearest = glm::clamp(view.eye, instance.bounds.low, instance.bounds.high);
  return scale * std::max(view.focal.x, view.focal.y) / (view.orthographic ? 1 : glm::distance(nearest, view.eye));
}

}  // namespace

std::map<uint64_t, int> UnseenLevels::find(const Shot& shot, const TextureNeeds& needs) {
  size_t texels = 0;
  for (const auto& [texture, encoding] : needs.textures) texels += size_t(texture->size.x) * texture->size.y;
  if (texels <= light_texels) return {};

  const double texels_a_pixel = shot.scene->output.quality == Quality::High ? 8 : 4;  // shaders read this sharply
  auto earlier = std::exchange(stretches_, {});
  std::map<Texture, double> sides;  // that are needed
  for (const Instance& instance : shot.world->instances) {
    for (const auto& [map, use] : instance.material->maps) {
      const auto [stretch, is_new] = stretches_.try_emplace({instance.mesh->serial, use.uv_set});
      if (is_new) {
        const auto known = earlier.find(stretch->first);
        stretch->second = known != earlier.end() ? known->second : stretch_of(*instance.mesh, use.uv_set);
      }
      const double repeats = std::min(std::abs(use.scale.x), std::abs(use.scale.y));
      const double side = texels_a_pixel * pixels_a_unit(instance, shot.view) * stretch->second / repeats;
      const bool is_exact = map == Map::Displacement || instance.material->shader || std::isnan(side);
      sides[use.texture] = std::max(sides[use.texture], is_exact ? infinity : side);
    }
  }
  std::map<uint64_t, int> first_levels;
  for (const auto& [texture, side] : sides) {
    const double excess = std::min(texture->size.x, texture->size.y) / std::max<double>(side, least_side);
    if (excess >= 2 && !needs.whole.contains(texture)) first_levels[texture->serial] = int(std::log2(excess));
  }
  return first_levels;
}

}  // namespace limn
