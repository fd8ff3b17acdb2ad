#include "geometry/revolved.h"

#include "base/error.h"
#include "geometry/profile.h"
#include "geometry/surfaces.h"

namespace limn {
namespace {

/// The profile runs upwards on the outside. The texture's seam is at the back.
Mesh revolve(const Profile& profile, int segments) {
  if (profile.size() < 2) return {};
  return grid_mesh({segments, profile.size() - 1}, [&](ivec2 at) {
    const ProfilePoint& point = profile[profile.size() - 1 - at.y];
    const double angle = 2 * pi * (at.x % segments) / segments;
    const auto turn = [&](const dvec2& v) { return dvec3(-v.x * std::sin(angle), v.y, -v.x * std::cos(angle)); };
    const double length = profile.back().along;
    return SurfacePoint{
        turn(point.position), turn(point.normal), {double(at.x) / segments, length > 0 ? 1 - point.along / length : 0}};
  });
}

void add_arc(Profile& profile, const dvec2& middle, double radius, double from, double to, int steps) {
  for (int step = 0; step <= steps; ++step) {
    const double degrees = std::lerp(from, to, double(step) / steps);
    const dvec2 normal(std::abs(degrees) == 90 ? 0 : std::cos(glm::radians(degrees)), std::sin(glm::radians(degrees)));
    const dvec2 position = middle + radius * normal;
    profile.push_back({position, normal,
                       profile.empty() ? 0 : profile.back().along + glm::distance(position, profile.back().position)});
  }
}

}  // namespace

Mesh sphere_mesh(double radius, int segments) {
  Profile profile;
  add_arc(profile, dvec2(0), radius, -90, 90, std::max(segments / 2, 2));
  return revolve(profile, segments);
}

Mesh cylinder_mesh(double bottom_radius, double top_radius, double height, bool caps, int segments) {
  const double top = height / 2;
  Profile profile = make_profile({{bottom_radius, -top}, {top_radius, top}}, false);
  if (profile.empty()) return {};
  if (top_radius != bottom_radius) {  // long thin triangles would show as stripes in the shading of a cone
    const ProfilePoint start = profile.front();
    const ProfilePoint end = profile.back();
    profile.clear();
    for (const double t : {0.0, 0.25, 0.5, 0.7, 0.85, 0.95, 1.0}) {
      profile.push_back({glm::mix(start.position, end.position, t), start.normal, end.along * t});
    }
  }
  if (caps) {
    const double side = profile.back().along;
    profile.insert(profile.begin(), {{{0, -top}, {0, -1}, 0}, {{bottom_radius, -top}, {0, -1}, 0}});
    profile.insert(profile.end(), {{{top_radius, top}, {0, 1}, side}, {{0, top}, {0, 1}, side}});
  }
  Mesh mesh = revolve(profile, segments);
  for (size_t i = 0; i < mesh.positions.size(); ++i) {
    if (std::abs(mesh.normals[i].y) < 1) continue;
    const vec2 across(mesh.positions[i].x, mesh.positions[i].z * mesh.normals[i].y);
    mesh.uvs[0][i] = 0.5F + across / float(2 * std::max({bottom_radius, top_radius, 1e-30}));
  }
  return mesh;
}

Mesh capsule_mesh(double radius, double height, int segments) {
  const double half = std::max(height / 2 - radius, 0.0);
  Profile profile;
  add_arc(profile, {0, -half}, radius, -90, 0, std::max(segments / 4, 1));
  add_arc(profile, {0, half}, radius, 0, 90, std::max(segments / 4, 1));
  return revolve(profile, segments);
}

Mesh torus_mesh(double radius, double tube_radius, int segments) {
  Profile profile;
  add_arc(profile, {radius, 0}, tube_radius, -180, 180, std::max(segments / 2, 3));
  profile.back().position = profile.front().position;
  return revolve(profile, segments);
}

Mesh lathe_mesh(std::vector<dvec2> points, int segments) {
  double area = 0;
  for (size_t i = 1; i < points.size(); ++i) area += (points[i].x + points[i - 1].x) * (points[i].y - points[i - 1].y);
  if (area < 0) std::ranges::reverse(points);
  const Profile profile = make_profile(points, false);
  if (profile.empty()) bad_input("\"points\" needs two or more different points");
  return revolve(profile, segments);
}

}  // namespace limn
