#include "render/shade/transmission.h"

#include <bit>

#include "image/blur.h"

namespace limn {

int TransmissionImages::rank(Fragments& fragments, const std::function<bool(const Fragment&)>& refracts) {
  int highest = -1;
  std::array<uint32_t, 4> in_front{};
  const Fragment* last = nullptr;
  for (Fragment& fragment : fragments) {
    if (!refracts(fragment)) continue;
    if (last == nullptr || !last->shares_pixel(fragment)) in_front = {};
    last = &fragment;
    uint32_t rank = 0;
    for (size_t sample = 0; sample < 4; ++sample) {
      if ((fragment.samples >> sample & 1) != 0) rank = std::max(rank, in_front[sample]);
    }
    for (size_t sample = 0; sample < 4; ++sample) {
      if ((fragment.samples >> sample & 1) != 0) in_front[sample] = rank + 1;
    }
    fragment.glass_rank = std::min<uint32_t>(rank, ranks - 1);
    highest = std::max<int>(highest, fragment.glass_rank);
  }
  return highest;
}

void TransmissionImages::set(int rank, FloatImage behind, const Frustum& frustum) {
  const ivec2 size = behind.size;
  Projected& image = images_[rank];
  const int levels = int(std::bit_width(uint32_t(std::max(size.x, size.y))));
  if (image.texture.size() != size) image.texture = gl::Texture(GL_RGBA16F, size, levels);
  for (int index = 0; index < levels; ++index) {
    if (index > 0) behind = halved_smoothly(behind);
    image.texture.upload(behind.pixels.data(), index);
  }
  const View& view = frustum.view();
  image.from_world =
      Transform{dvec3(0), dmat3(1), {1.0 / dvec2(size), 1}}.matrix() * frustum.to_pixels() * translation(-view.eye);
  image.scale = float(view.focal.y * (view.orthographic ? view.subject_distance : 1));
}

ShadingInput TransmissionImages::input(int rank, const dvec3& origin) const {
  while (rank > 0 && images_[rank].texture.name() == 0) --rank;  // a tile may find glass that the overview missed
  return {{}, [&image = images_[rank], origin](const gl::Program& program) {
            program.bind("u_transmitted", image.texture);
            program.set("u_toTransmitted", mat4(image.from_world * translation(origin)));
            program.set("u_transmissionScale", image.scale);
          }};
}

}  // namespace limn
