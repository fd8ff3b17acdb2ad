#include "geometry/profile.h"

namespace limn {

Profile make_profile(std::vector<dvec2> points, bool closed) {
  if (closed && !points.empty()) points.push_back(points[0]);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  if (points.size() < 2) return {};
  const size_t last = points.size() - 1;
  const auto normal = [&](size_t edge) {
    const dvec2 step = glm::normalize(points[edge + 1] - points[edge]);
    return dvec2(step.y, -step.x);
  };
  Profile profile;
  double along = 0;
  for (size_t i = 0; i <= last; ++i) {
    const dvec2 before = normal(i > 0 ? i - 1 : (closed ? last - 1 : 0));
    const dvec2 after = normal(i < last ? i : (closed ? 0 : last - 1));
    if (i > 0) along += glm::distance(points[i], points[i - 1]);
    if (glm::dot(before, after) > std::cos(glm::radians(35.0))) {
      profile.push_back({points[i], glm::normalize(before + after), along});
      continue;
    }
    if (i > 0) profile.push_back({points[i], before, along});
    if (i < last) profile.push_back({points[i], after, along});
  }
  return profile;
}

}  // namespace limn
