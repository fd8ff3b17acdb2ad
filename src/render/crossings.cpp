#include "render/crossings.h"

#include <bit>

#include "base/error.h"
#include "base/stopwatch.h"

namespace limn {
namespace {

constexpr size_t most_layers = 6;

/// Keeps the outermost surfaces, which decide whether the sky shows, and of the others those furthest apart.
void thin_out(std::vector<LayerSample>& layers) {
  while (layers.size() > most_layers) {
    const auto span = [&](size_t i) {
      return std::bit_cast<float>(layers[i - 1].depth) - std::bit_cast<float>(layers[i + 1].depth);
    };
    size_t crowded = 1;
    for (size_t i = 2; i + 1 < layers.size(); ++i) crowded = span(i) < span(crowded) ? i : crowded;
    layers.erase(layers.begin() + ptrdiff_t(crowded));
  }
}

using Cells = std::vector<std::pair<uint64_t, uint32_t>>;

std::pair<uint64_t, uint32_t>& find_cell(Cells& cells, uint64_t key) {
  size_t slot = (key * 0x9e3779b97f4a7c15) >> (64 - std::countr_zero(cells.size()));
  while (cells[slot].first != 0 && cells[slot].first != key) slot = (slot + 1) & (cells.size() - 1);
  return cells[slot];
}

}  // namespace

void Crossings::look_up(uint32_t id) {
  Face& face = faces_[id % faces_.size()];
  if (face.id != id) {
    const uint32_t index = list_.find(id, face_ != nullptr ? face_->draw : 0);
    const Draw& draw = list_.draws()[index];
    const Mesh& mesh = *draw.instance->mesh;
    const uvec3 corners = mesh.faces[id - draw.first_id];
    const dvec3 first = mesh.positions[corners.x];
    const dmat3 linear(draw.instance->matrix);
    const dvec3 edge1 = linear * (dvec3(mesh.positions[corners.y]) - first);
    const dvec3 edge2 = linear * (dvec3(mesh.positions[corners.z]) - first);
    const dvec3 normal = glm::cross(edge1, edge2);
    // Faces of one batch that look roughly the same way may share a surfel.
    const dvec3 size = glm::abs(normal);
    const int main = size.x >= largest(size) ? 0 : (size.y >= size.z ? 1 : 2);
    face = {id,
            index,
            transform_point(draw.instance->matrix, first),
            edge1,
            edge2,
            normal,
            uint64_t(draw.batch) * 8 + uint64_t(main) * 2 + (normal[main] < 0 ? 1 : 0)};
  }
  face_ = &face;
}

uint32_t Crossings::side_at(const dvec3& point, const dvec3& along, double width) {
  const Face& face = *face_;
  const glm::u64vec3 place(glm::i64vec3((point - whole_.centre) / width + 1e9));
  const uint64_t key =
      (((place.x * 1000003 + place.y) * 1000033 + place.z) * 1000037 + face.key) ^ std::bit_cast<uint64_t>(width);
  auto& [stored, surfel] = find_cell(cells_, key);
  const uint32_t side = (stored != 0 ? surfel : uint32_t(surfels.size())) + (glm::dot(face.normal, along) < 0 ? 0 : 1);
  if (stored != 0) return side;

  stored = key;
  surfel = uint32_t(surfels.size());
  const dvec3 offset = point - face.corner;
  const double area = std::max(glm::dot(face.normal, face.normal), 1e-300);
  dvec2 weights(glm::dot(glm::cross(offset, face.edge2), face.normal),
                glm::dot(glm::cross(face.edge1, offset), face.normal));
  weights = glm::clamp(weights / area, 0.0, 1.0);
  weights *= 65535 / std::max(weights.x + weights.y, 1.0);
  const Draw& draw = list_.draws()[face.draw];
  for (const uint32_t behind : {0U, 1U}) {
    surfels.push_back({uint16_t(weights.x), uint16_t(weights.y), face.draw, 0, 0, 0, behind,
                       draw.first_face + face.id - draw.first_id, draw.base});
  }
  if (surfels.size() > cells_.size()) {
    for (const auto& cell : std::exchange(cells_, Cells(cells_.size() * 4))) {
      if (cell.first != 0) find_cell(cells_, cell.first) = cell;
    }
  }
  return side;
}

void Crossings::add_grid(Gpu& gpu, const SkyAxis& axis, const Sphere& region) {
  const Stopwatch stopwatch("crossings");
  const dvec3 along = axis.axes[2];
  View view;
  view.orthographic = true;
  view.eye = region.centre;
  view.axes = {axis.axes[0], -axis.axes[1], -along};
  view.size = ivec2(side_);
  view.centre = dvec2(side_ / 2.0);
  view.focal = view.centre / region.radius;
  const double reach = 2 * whole_.radius;
  const Frustum frustum(view, view.whole(), {-reach, reach});
  target_.use(view.size, {GL_R32UI, GL_DEPTH_COMPONENT32F});
  target_.clear();

  std::vector<LayerSample> stack;
  for (int y = 0, end = 0; y < side_; ++y) {
    if (y == end) end = layers_.gather(gpu, list_, frustum, true, view.size, {y, side_}, 1);
    for (int x = 0; x < side_; ++x) {
      stack.assign(layers_.at(x, y).begin(), layers_.at(x, y).end());
      thin_out(stack);
      uvec4 ray(~0U, ~0U, ~0U, sides.size() << 3 | stack.size());
      for (size_t i = 0; i < stack.size(); ++i) {
        const double distance = reach * (1 - 2.0 * std::bit_cast<float>(stack[i].depth & 0x7fffffff));
        const auto depth = uint32_t(std::clamp(distance / whole_.radius * 16383 + 32768, 0.0, 65534.0));
        ray[int(i / 2)] &= ~(0xffffU << i % 2 * 16) | depth << i % 2 * 16;
        look_up(stack[i].id);
        const dvec3 point = region.centre + axis.axes * dvec3((dvec2(x, y) + 0.5 - view.centre) / view.focal, distance);
        sides.push_back(side_at(point, along, surfel_width(region)));
      }
      rays.push_back(ray);
    }
  }
}

}  // namespace limn
