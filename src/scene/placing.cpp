#include "scene/placing.h"

#include "scene/pose.h"

namespace limn {
namespace {

/// One copy of the object in its own space. The result points into `object`.
World posed_alone(Object& object) {
  object.matrix = dmat4(1);
  object.instances = nullptr;
  object.visible = true;
  if (object.use) object.use->clip = nullptr;
  return pose(object);
}

void move_insides(Object& object, const dmat4& move) {
  object.content_matrix = move * object.content_matrix;
  for (std::vector<Object>* inner : {&object.children, &object.details}) {
    for (Object& each : *inner) each.matrix = move * each.matrix;
  }
  for (Light& light : object.lights) light.position = transform_point(move, light.position);
}

}  // namespace

void fit_object(Object& object, Object& at_rest, double size) {
  Object measured = at_rest;
  const Box box = tight_bounds(posed_alone(measured).instances);
  if (box.radius() == 0) return;
  const dmat4 move = dmat4(dmat3(size / largest(box.size()))) * translation(-box.centre());
  move_insides(object, move);
  move_insides(at_rest, move);
}

void stand_object(Object& object, const Object& at_rest) {
  Object measured = object;
  measured.children = at_rest.children;
  const World world = posed_alone(measured);
  const double base = -reach(world.instances, {0, -1, 0});
  if (!std::isfinite(base)) return;
  // The base goes to the origin first, so that the object tilts about that.
  move_insides(object, translation({0, -base, 0}));

  const auto lift_under = [&](const dmat4& matrix) {
    const dvec3 up = dvec3(0, 1, 0) * dmat3(matrix);  // the parent's, in the object's space
    const bool is_upright = up.x == 0 && up.z == 0 && up.y >= 0;
    return is_upright ? 0 : reach(world.instances, -up) + up.y * base;
  };
  if (!object.instances || glm::determinant(dmat3(object.matrix)) == 0) {
    object.matrix[3].y += lift_under(object.matrix);
    return;
  }
  const dvec4 upwards(glm::inverse(dmat3(object.matrix))[1], 0);
  std::vector<Placement> copies = *object.instances;
  for (Placement& copy : copies) copy.matrix[3] += upwards * lift_under(object.matrix * copy.matrix);
  object.instances = std::make_shared<const std::vector<Placement>>(std::move(copies));
}

}  // namespace limn
