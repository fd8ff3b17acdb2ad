#include "render/glass.h"

#include <bit>

#include "base/stopwatch.h"
#include "image/blur.h"

namespace limn {

int Backdrops::rank(Shaded& shaded) {
  int highest = -1;
  std::array<uint32_t, 4> in_front{};
  const Fragment* last = nullptr;
  for (Fragment& fragment : shaded.fragments) {
    if (!shaded.refracts(fragment)) continue;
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

void Backdrops::make(int rank, const Shaded& shaded, const Frustum& frustum, float exposure) {
  const Stopwatch stopwatch("glass");
  const ivec2 size = frustum.rect().size();
  FloatImage level(size, vec4(0));
  constexpr float brightest_half = 6e4;
  shaded.resolve(
      nullptr,
      [&](int x, int y, const Mix& mix) {
        level.at(x, y) = vec4(glm::min(mix.lit + mix.plain / exposure, brightest_half), 1 - largest(mix.open));
      },
      rank);

  Picture& picture = pictures_[rank];
  const int levels = int(std::bit_width(uint32_t(std::max(size.x, size.y))));
  if (picture.texture.size() != size) picture.texture = gl::Texture(GL_RGBA16F, size, levels);
  for (int index = 0; index < levels; ++index) {
    if (index > 0) level = halved_smoothly(level);
    picture.texture.upload(level.pixels.data(), index);
  }
  const View& view = frustum.view();
  picture.from_world =
      Transform{dvec3(0), dmat3(1), {1.0 / dvec2(size), 1}}.matrix() * frustum.to_pixels() * translation(-view.eye);
  picture.scale = float(view.focal.y * (view.orthographic ? view.subject_distance : 1));
}

ShadingInput Backdrops::input(int rank, const dvec3& origin) const {
  while (rank > 0 && pictures_[rank].texture.name() == 0) --rank;  // a tile may find glass that the overview missed
  return {{}, [&picture = pictures_[rank], origin](const gl::Program& program) {
            program.bind("u_backdrop", picture.texture);
            program.set("u_toBackdrop", mat4(picture.from_world * translation(origin)));
            program.set("u_backdropScale", picture.scale);
          }};
}

}  // namespace limn
