#include "geometry/polygon.h"

#include <GL/glu.h>

#include <deque>

#include "base/error.h"
#include "base/text.h"
#include "geometry/profile.h"
#include "geometry/surfaces.h"
#include "geometry/topology.h"
#include "geometry/triangulate.h"

namespace limn {
namespace {

/// GLU's tessellator, which needs no GL. It fills contours that cross themselves or each other, as glyphs' do.
class Tessellator {
 public:
  struct Vertex {
    dvec3 position;
    uint32_t source;  // its place among the contours' points; for a crossing, a neighbour's
  };
  using Run = std::vector<const Vertex*>;

  /// One run of triangles' corners, or with `outlines` a run for each loop, with the inside to its left.
  Tessellator(const std::vector<Contour>& contours, GLenum winding_rule, bool outlines) {
    const std::unique_ptr<GLUtesselator, decltype(&gluDeleteTess)> tess(gluNewTess(), gluDeleteTess);
    const auto on = [&](GLenum event, auto* handler) {
      gluTessCallback(tess.get(), event, reinterpret_cast<_GLUfuncptr>(handler));
    };
    on(
        GLU_TESS_BEGIN_DATA, +[](GLenum, Tessellator* self) { self->runs_.emplace_back(); });
    on(
        GLU_TESS_VERTEX_DATA, +[](const Vertex* vertex, Tessellator* self) { self->runs_.back().push_back(vertex); });
    on(
        GLU_TESS_EDGE_FLAG, +[](GLboolean) {});  // asking for edge flags rules out strips and fans
    on(
        GLU_TESS_COMBINE_DATA, +[](const double* at, Vertex** around, const float*, Vertex** made, Tessellator* self) {
          if (++self->crossings_ > most_crossings) bad_input("an outline crosses itself over {} times", most_crossings);
          *made = &self->vertices_.emplace_back(Vertex{{at[0], at[1], 0}, around[0]->source});
        });
    gluTessProperty(tess.get(), GLU_TESS_WINDING_RULE, winding_rule);
    gluTessProperty(tess.get(), GLU_TESS_BOUNDARY_ONLY, outlines ? 1 : 0);
    gluTessNormal(tess.get(), 0, 0, 1);
    gluTessBeginPolygon(tess.get(), this);
    uint32_t source = 0;
    for (const Contour& contour : contours) {
      gluTessBeginContour(tess.get());
      for (const dvec2& point : contour) {
        Vertex& vertex = vertices_.emplace_back(Vertex{{point, 0}, source++});
        gluTessVertex(tess.get(), &vertex.position.x, &vertex);
      }
      gluTessEndContour(tess.get());
    }
    gluTessEndPolygon(tess.get());
  }

  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }

 private:
  static constexpr size_t most_crossings = 100'000;

  size_t crossings_ = 0;
  std::deque<Vertex> vertices_;
  std::vector<Run> runs_;
};

Mesh cap(const Tessellator& triangles, double z, double facing) {
  Mesh mesh;
  for (const Tessellator::Run& run : triangles.runs()) {
    for (const Tessellator::Vertex* vertex : run)
      mesh.positions.emplace_back(vertex->position.x, vertex->position.y, z);
  }
  if (facing < 0) std::ranges::reverse(mesh.positions);
  mesh.normals.assign(mesh.positions.size(), vec3(0, 0, facing));
  mesh.uvs = {std::vector<vec2>(mesh.positions.size())};
  assemble(mesh, PrimitiveMode::Triangles, counting(mesh.positions.size()));
  weld(mesh);
  return mesh;
}

Mesh extruded(const std::vector<Contour>& contours, GLenum winding_rule, double depth) {
  const Tessellator triangles(contours, winding_rule, false);
  Mesh mesh = cap(triangles, depth / 2, 1);
  if (depth == 0) return mesh;
  append(mesh, cap(triangles, -depth / 2, -1));
  const Tessellator outlines(contours, winding_rule, true);
  for (const Tessellator::Run& loop : outlines.runs()) {
    Contour points;
    for (const Tessellator::Vertex* vertex : loop) points.emplace_back(vertex->position);
    const Profile wall = make_profile(points, true);
    if (wall.empty()) continue;
    append(mesh, grid_mesh({wall.size() - 1, 1}, [&](ivec2 at) {
             const ProfilePoint& point = wall[at.x];
             return SurfacePoint{
                 {point.position, depth * (0.5 - at.y)}, {point.normal, 0}, {point.along / wall.back().along, at.y}};
           }));
  }
  return mesh;
}

/// Stretches the texture over the whole front, and the back.
void map_caps(Mesh& mesh) {
  Box box;
  for (const vec3& position : mesh.positions) box.add(position);
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    const dvec3 share = (dvec3(mesh.positions[i]) - box.low) / box.size();
    if (mesh.normals[i].z != 0) mesh.uvs[0][i] = {share.x, 1 - share.y};
  }
}

}  // namespace

void add_polygon_face(Mesh& mesh, std::span<const uint32_t> corners) {
  const auto point = [&](size_t i) { return dvec3(mesh.positions[corners[i % corners.size()]]); };
  dvec3 normal(0);
  for (size_t i = 2; i < corners.size(); ++i) normal += glm::cross(point(i - 1) - point(0), point(i) - point(0));
  bool concave = false;
  for (size_t i = 0; i < corners.size(); ++i) {
    concave |= glm::dot(glm::cross(point(i + 1) - point(i), point(i + 2) - point(i + 1)), normal) < 0;
  }
  if (!concave || !std::isfinite(glm::length(normal))) {
    for (size_t i = 2; i < corners.size(); ++i) mesh.faces.emplace_back(corners[0], corners[i - 1], corners[i]);
    return;
  }
  const dmat3 axes = axes_with_back(glm::normalize(normal));
  Contour flat;
  for (size_t i = 0; i < corners.size(); ++i) flat.emplace_back((point(i) - point(0)) * axes);
  if (const auto simple = triangulate_simple(flat)) {
    for (const uvec3& face : *simple) mesh.faces.emplace_back(corners[face.x], corners[face.y], corners[face.z]);
    return;
  }
  // GLU's time can grow with the square of the corners.
  constexpr size_t most_corners = 30'000;
  if (corners.size() > most_corners) {
    bad_input("a face that crosses itself has {} corners, and the limit is {}", corners.size(), most_corners);
  }
  const Tessellator triangles({flat}, GLU_TESS_WINDING_ODD, false);
  for (const Tessellator::Run& run : triangles.runs()) {
    for (size_t i = 0; i + 2 < run.size(); i += 3) {
      mesh.faces.emplace_back(corners[run[i]->source], corners[run[i + 1]->source], corners[run[i + 2]->source]);
    }
  }
}

Mesh polygon_mesh(const std::vector<Contour>& contours, double depth) {
  Mesh mesh = extruded(contours, GLU_TESS_WINDING_ODD, depth);
  if (mesh.faces.empty()) bad_input("the polygon has no area");
  map_caps(mesh);
  return mesh;
}

Mesh text_mesh(const Font& font, const std::string& text, const TextLayout& layout) {
  Mesh mesh;
  double baseline = 0;
  for (const std::string_view words : split(text, "\n")) {
    TextLine line = font.outline(std::string(words), layout.curve_steps);
    for (std::vector<Contour>& glyph : line.glyphs) {
      for (Contour& contour : glyph) {
        for (dvec2& point : contour) point = (point + dvec2(-line.width * layout.align, baseline)) * layout.size;
      }
      append(mesh, extruded(glyph, GLU_TESS_WINDING_NONZERO, layout.depth));
    }
    baseline -= layout.line_height;
  }
  centre(mesh);
  map_caps(mesh);
  return mesh;
}

}  // namespace limn
