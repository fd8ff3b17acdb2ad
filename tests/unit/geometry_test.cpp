#include "geometry/curve.h"
#include "geometry/normals.h"
#include "geometry/polygon.h"
#include "geometry/polyhedra.h"
#include "geometry/revolved.h"
#include "geometry/surfaces.h"
#include "geometry/topology.h"
#include "geometry/triangulate.h"
#include "properties.h"
#include "scene/track.h"

namespace limn {
namespace {

/// Positive only if the faces wind outwards. It also checks that the normals agree with them.
double volume_of(const Mesh& mesh) {
  double volume = 0;
  for (const uvec3& face : mesh.faces) {
    const dmat3 p(mesh.positions[face.x], mesh.positions[face.y], mesh.positions[face.z]);
    volume += glm::determinant(p) / 6;
    EXPECT_GT(glm::dot(glm::cross(p[1] - p[0], p[2] - p[0]), dvec3(mesh.normals[face.x])), -1e-12);
  }
  return volume;
}

TEST(Shapes, HaveTheirTextbookVolumes) {
  EXPECT_NEAR(volume_of(box_mesh({1, 2, 3}, 2)), 6, 1e-5);
  EXPECT_NEAR(volume_of(sphere_mesh(1, 256)), 4 * pi / 3, 2e-3);
  EXPECT_NEAR(volume_of(cylinder_mesh(1, 1, 2, true, 256)), 2 * pi, 2e-3);
  EXPECT_NEAR(volume_of(cylinder_mesh(1, 0, 3, true, 256)), pi, 2e-3);
  EXPECT_NEAR(volume_of(capsule_mesh(1, 4, 256)), 2 * pi + 4 * pi / 3, 4e-3);
  EXPECT_NEAR(volume_of(torus_mesh(2, 0.5, 256)), pi * pi, 1e-2);
  EXPECT_NEAR(volume_of(lathe_mesh({{0, 1}, {1, 1}, {1, 0}, {0, 0}}, 256)), pi, 2e-3);
  EXPECT_NEAR(volume_of(tube_mesh({CurveType::Linear, {{0, 0, 0}, {1, 2, 2}}}, dvec2(1), 4, 256)), 3 * pi, 4e-3);
  EXPECT_NEAR(
      volume_of(polygon_mesh({{{0, 0}, {4, 0}, {4, 4}, {2, 2}, {0, 4}}, {{1, 0.5}, {2, 0.5}, {2, 1.5}, {1, 1.5}}}, 2)),
      22, 1e-4);
  for (const auto& [faces, volume] : {std::pair{4, 0.5132}, {6, 1.5396}, {8, 1.3333}, {12, 2.7852}, {20, 2.5362}}) {
    EXPECT_NEAR(volume_of(polyhedron_mesh(faces, 1)), volume, 1e-4);
  }
}

TEST(Shapes, ARationalPatchIsAnExactCylinder) {
  const double weight = std::sqrt(0.5);
  const Patch arc{{{{1, 0, 0, 1}, {1, 1, 0, weight}, {0, 1, 0, 1}}, {{1, 0, 1, 1}, {1, 1, 1, weight}, {0, 1, 1, 1}}},
                  {2, 1},
                  {},
                  {}};
  for (const vec3& position : patch_mesh(arc, {9, 2}).positions) EXPECT_NEAR(glm::length(vec2(position)), 1, 1e-6);
}

TEST(Curves, AreTravelledAtAnEvenSpeed) {
  EXPECT_NEAR(point_along({CurveType::Linear, {{0, 0, 0}, {1, 0, 0}, {1, 3, 0}}}, 0.5).y, 1, 1e-9);
  EXPECT_NEAR(point_along({CurveType::Bezier, {{0, 0, 0}, {0, 1, 0}, {1, 1, 0}, {1, 0, 0}}}, 0.5).y, 0.75, 1e-6);
}

TEST(Normals, KeepCreasesAndSmoothTheRest) {
  Mesh box = box_mesh(dvec3(1), 1);
  add_normals(box);
  for (const vec3& normal : box.normals) EXPECT_FLOAT_EQ(largest(glm::abs(normal)), 1);
  Mesh ball = sphere_mesh(1, 32);
  add_normals(ball);
  for (size_t i = 0; i < ball.positions.size(); ++i) EXPECT_GT(glm::dot(ball.normals[i], ball.positions[i]), 0.999);
}

TEST(Tangents, FollowUAndSplitAtAMirror) {
  Mesh mesh = plane_mesh(dvec2(2), {2, 1});
  for (vec2& uv : mesh.uvs[0]) uv.x = std::abs(uv.x - 0.5F);
  add_tangents(mesh, 0);
  EXPECT_EQ(mesh.positions.size(), 8);
  for (const uvec3& face : mesh.faces) {
    const float side = mesh.positions[face.x].x + mesh.positions[face.y].x + mesh.positions[face.z].x > 0 ? 1 : -1;
    for (int corner = 0; corner < 3; ++corner) EXPECT_EQ(mesh.tangents[face[corner]], vec4(side, 0, 0, side));
  }
}

TEST(Reach, EqualsTheLargestDotProduct) {
  const MeshRef mesh = seal(torus_mesh(1, 0.3, 96));
  holds([&] {
    const dvec3 direction = any_point(3);
    double furthest = -infinity;
    for (const vec3& position : mesh->positions) furthest = std::max(furthest, glm::dot(direction, dvec3(position)));
    RC_ASSERT(reach(*mesh, direction, -infinity) == furthest);
  });
}

TEST(Tracks, PassThroughTheirKeysWithAnyEase) {
  holds([] {
    const Track track{{0, 1, 3}, {any_real(-5, 5), any_real(-5, 5), any_real(-5, 5)}, 1, Ease(any_int(0, 5))};
    for (size_t key = 0; key < 3; ++key) RC_ASSERT(track.at(track.times[key])[0] == track.values[key]);
    RC_ASSERT(track.at(9)[0] == track.values[2]);
  });
}

TEST(Tracks, TurnAtAnEvenRateTheShortWay) {
  const Track track{{0, 1}, {0, 0, 0, 1, 0, -std::sqrt(0.5), 0, -std::sqrt(0.5)}, 4, Ease::Linear, true};
  EXPECT_NEAR(track.at(0.25)[1], std::sin(pi / 16), 1e-12);
}

TEST(Triangulation, FillsAnyStarWithTrianglesThatKeepItsWinding) {
  holds([] {
    const int count = any_int(3, 60);
    const bool has_level_edges = any_int(0, 1) == 1;
    std::vector<dvec2> corners;
    for (int i = 0; i < count; ++i) {
      const dvec2 direction(std::cos(2 * pi * i / count), std::sin(2 * pi * i / count));
      const double to_square = 1 / std::max(std::abs(direction.x), std::abs(direction.y));
      corners.push_back(has_level_edges ? glm::round(direction * to_square * 1e3) * double(any_int(1, 3))
                                        : direction * any_real(0.1, 1));
    }
    const std::vector<uvec3> triangles = triangulate_simple(corners).value_or(std::vector<uvec3>());
    RC_ASSERT(int(triangles.size()) == count - 2);
    for (const uvec3& t : triangles) {
      RC_ASSERT(glm::determinant(glm::dmat2(corners[t.y] - corners[t.x], corners[t.z] - corners[t.x])) >= -1e-9);
    }
  });
}

TEST(Triangulation, NeverCoversTheWrongAreaForAnOutlineThatCrossesItself) {
  holds([] {
    std::vector<dvec2> corners(any_int(3, 12));
    for (dvec2& corner : corners) corner = {any_int(0, 4), any_int(0, 4)};
    double excess = 0;
    const auto triangles = triangulate_simple(corners);
    if (!triangles) return;
    for (size_t i = 0; i < corners.size(); ++i)
      excess -= glm::determinant(glm::dmat2(corners[i], corners[(i + 1) % corners.size()]));
    for (const uvec3& t : *triangles)
      excess += std::abs(glm::determinant(glm::dmat2(corners[t.y] - corners[t.x], corners[t.z] - corners[t.x])));
    RC_ASSERT(excess == 0);
  });
}

TEST(Normals, OfAWeldedCylinderPointOutOfItsWallAndAlongItsAxis) {
  holds([] {
    Mesh mesh = cylinder_mesh(1, 1, any_real(0.01, 50), true, any_int(12, 90));
    mesh.normals.clear();
    mesh.uvs.clear();
    mesh.tangents.clear();
    for (vec3& position : mesh.positions) position = glm::round(position * 65536.0F) / 65536.0F + 0.0F;
    weld(mesh);
    add_normals(mesh);
    for (const uvec3& face : mesh.faces) {
      const vec3 first = mesh.positions[face.x];
      const vec3 area = glm::cross(mesh.positions[face.y] - first, mesh.positions[face.z] - first);
      for (int corner = 0; corner < 3 && area != vec3(0); ++corner) {
        const vec3 expected = area.y == 0 ? mesh.positions[face[corner]] * vec3(1, 0, 1) : glm::normalize(area);
        RC_ASSERT(glm::distance(mesh.normals[face[corner]], expected) < 2e-3F);
      }
    }
  });
}

}  // namespace
}  // namespace limn
