#include "scene/framing.h"

#include "base/error.h"
#include "base/text.h"

namespace limn {
namespace {

bool is_orthographic(const Camera& camera) { return camera.projection == Projection::Orthographic; }

bool has_place(const Camera& camera) {
  return camera.pose || camera.position || camera.orbit.distance || camera.orbit.radii;
}

Camera named_camera(const Scene& scene, const World& world, const std::string& name) {
  if (const auto own = scene.cameras.find(name); own != scene.cameras.end()) return own->second;
  std::vector<std::string> names;
  for (const auto& [known, camera] : scene.cameras) names.push_back(known);
  for (const NamedCamera& named : world.cameras) {
    if (named.name == name) return named.camera;
    names.push_back(named.name);
  }
  bad_input("no camera is named \"{}\"; {}", name, suggestion(name, names));
}

dvec3 target_of(const Aim& aim) {
  if (!aim.camera.look_at.empty()) return locate(aim.world, aim.camera.look_at);
  return aim.camera.target.value_or(aim.bounds.centre());
}

dmat3 turned(double degrees) { return rotation_from_euler({0, degrees, 0}); }

/// The view, but for the distance of an orbiting camera and the height of an orthographic one.
View orient(const Aim& aim, const dvec3& target) {
  const Camera& camera = aim.camera;
  View view;
  view.eye = target;
  if (camera.pose) {
    const dmat4& pose = *camera.pose;
    view.axes = turned(aim.turn) * axes_with_back(normalize_or(dvec3(pose[2]), dvec3(0, 0, 1)), pose[1]);
    view.eye = aim.turn == 0 ? dvec3(pose[3]) : target + turned(aim.turn) * (dvec3(pose[3]) - target);
  } else if (camera.position) {
    const dvec3 offset = *camera.position - target;
    if (offset == dvec3(0)) bad_input("the camera's position is also its target, so it looks nowhere");
    view.axes = turned(aim.turn) * axes_with_back(glm::normalize(offset), camera.up);
    view.eye = target + turned(aim.turn) * offset;
  } else {
    view.axes = turned(camera.orbit.azimuth + aim.turn) * rotation_from_euler({-camera.orbit.elevation, 0, 0});
    if (camera.up != dvec3(0, 1, 0)) view.axes = axes_with_back(view.axes[2], camera.up);
  }
  view.orthographic = is_orthographic(camera);
  view.size = aim.size;
  view.centre = dvec2(aim.size) / 2.0;
  view.focal = dvec2(view.centre.y / std::tan(glm::radians(camera.fov) / 2));
  if (const auto& given = camera.intrinsics) {
    view.focal.x = given->fx.value_or(given->fy.value_or(view.focal.x));
    view.focal.y = given->fy.value_or(view.focal.x);
    view.centre = {given->cx.value_or(view.centre.x), given->cy.value_or(view.centre.y)};
  }
  return view;
}

}  // namespace

dvec3 locate(const World& world, const std::string& name) {
  // From the end, because an object is listed after the model nodes that may share its name.
  for (auto mark = world.landmarks.rbegin(); mark != world.landmarks.rend(); ++mark) {
    if (mark->name != name) continue;
    const Box box = tight_bounds(std::span(world.instances).subspan(mark->first, mark->end - mark->first));
    return box.empty() ? mark->origin : box.centre();
  }
  std::vector<std::string> names;
  for (const Landmark& mark : world.landmarks) names.push_back(mark.name);
  bad_input("no object is named \"{}\"; {}", name, suggestion(name, names));
}

Camera choose_camera(const Scene& scene, const World& world, const Viewpoint& viewpoint) {
  Camera camera = viewpoint.camera.empty() ? scene.camera : named_camera(scene, world, viewpoint.camera);
  if (viewpoint.angles) {
    if (camera.position && camera.target) camera.orbit.distance = glm::distance(*camera.position, *camera.target);
    camera.position.reset();
    camera.pose.reset();
    camera.near = 0;
    camera.far = infinity;
    camera.orbit.azimuth = viewpoint.angles->x;
    camera.orbit.elevation = viewpoint.angles->y;
  }
  return camera;
}

bool needs_fit(const Camera& camera) {
  return is_orthographic(camera) ? !camera.height && !camera.intrinsics : !has_place(camera);
}

bool needs_bounds(const Camera& camera) {
  return (!camera.target && camera.look_at.empty()) || camera.orbit.radii || !has_place(camera);
}

double fit(const Aim& aim, std::span<const dvec3> extra) {
  const View view = orient(aim, target_of(aim));
  const dvec2 border = dvec2(aim.size) * aim.camera.margin;
  double needed = 0;
  for (const int axis : {0, 1}) {
    for (const double side : {-1.0, 1.0}) {
      const double room = (side < 0 ? view.centre[axis] : aim.size[axis] - view.centre[axis]) - border[axis];
      if (room <= 0) bad_input("the principal point lies outside the margin, so the camera needs a distance");
      // A point fits if its offset to this side is at most slope * (distance - its offset towards the camera).
      const dvec3 outwards = view.axes[axis] * (axis == 0 ? side : -side) / room;
      const dvec3 direction =
          view.orthographic ? outwards * double(aim.size.y) : outwards * view.focal[axis] + view.axes[2];
      double furthest = reach(aim.world.instances, direction);
      for (const dvec3& point : extra) furthest = std::max(furthest, glm::dot(point, direction));
      needed = std::max(needed, furthest - glm::dot(view.eye, direction));
    }
  }
  if (view.orthographic) return needed;
  // A needle that points at the camera would otherwise touch it.
  const double nearest = reach(aim.world.instances, view.axes[2]) - glm::dot(view.eye, view.axes[2]);
  return std::max(needed, nearest + aim.bounds.radius() / 100);
}

View make_view(const Aim& aim, double fitted) {
  const Camera& camera = aim.camera;
  const dvec3 target = target_of(aim);
  View view = orient(aim, target);
  if (fitted <= 0) fitted = 1;  // there is nothing, or a single point, to fit
  if (!camera.pose && !camera.position) {
    const double radius = aim.bounds.radius() > 0 ? aim.bounds.radius() : 1;
    const double clear = 2 * radius + glm::distance(target, aim.bounds.centre());
    const double automatic = view.orthographic ? clear : fitted;
    view.eye +=
        view.axes[2] * camera.orbit.distance.value_or(camera.orbit.radii ? *camera.orbit.radii * radius : automatic);
  }
  if (view.orthographic && !camera.intrinsics) view.focal = dvec2(aim.size.y / camera.height.value_or(fitted));
  view.subject_distance = view.to_camera(target).z;
  if (view.subject_distance <= 0) view.subject_distance = aim.bounds.radius() > 0 ? aim.bounds.radius() : 1;
  view.aperture = camera.aperture;
  view.near = camera.near;
  view.far = camera.far > camera.near ? camera.far : infinity;
  view.focus = camera.focus_on.empty() ? camera.focus.value_or(view.subject_distance)
                                       : view.to_camera(locate(aim.world, camera.focus_on)).z;
  return view;
}

}  // namespace limn
