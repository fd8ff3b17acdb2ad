#include "load/face_losses.h"

namespace limn {

void FaceLosses::clean(Mesh& mesh) {
  const auto is_broken = [](const vec3& position) {
    return !std::isfinite(double(position.x) + position.y + position.z);
  };
  faces_ += mesh.faces.size();
  if (std::ranges::none_of(mesh.positions, is_broken)) return;
  dropped_ += std::erase_if(mesh.faces, [&](const uvec3& face) {
    return is_broken(mesh.positions[face.x]) || is_broken(mesh.positions[face.y]) || is_broken(mesh.positions[face.z]);
  });
  std::ranges::replace_if(mesh.positions, is_broken, vec3(0));
}

void FaceLosses::report(Companions& companions) const {
  if (dropped_ == 0) return;
  const std::string count = fmt::format("{} of its {} faces", dropped_, faces_);
  if (2 * dropped_ > faces_) bad_input("in {}, a vertex is not a number", count);
  companions.warn(fmt::format("leaving out {}, in which a vertex is not a number", count));
}

}  // namespace limn
