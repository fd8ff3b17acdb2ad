#include "scene/transform.h"

#include <glm/gtc/quaternion.hpp>

namespace limn {

dmat3 rotation_from_quaternion(const dvec4& quaternion) {
  const dvec4 q = normalize_or(quaternion, dvec4(0, 0, 0, 1));
  return glm::mat3_cast(glm::dquat(q.w, q.x, q.y, q.z));
}

dmat3 rotation_from_euler(const dvec3& degrees) {
  const dvec3 angles = glm::radians(degrees);
  return glm::mat3_cast(glm::angleAxis(angles.x, dvec3(1, 0, 0)) * glm::angleAxis(angles.y, dvec3(0, 1, 0)) *
                        glm::angleAxis(angles.z, dvec3(0, 0, 1)));
}

}  // namespace limn
