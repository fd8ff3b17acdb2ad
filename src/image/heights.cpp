#include "image/heights.h"

#include <stb_image.h>

#include <memory>

#include "base/caps.h"
#include "base/error.h"
#include "image/decode.h"

namespace limn {

Heights decode_heights(ByteView file) {
  Heights heights(image_size(file, limits::texture_side));
  if (stbi_is_16_bit_from_memory(file.data(), int(file.size())) == 0) {
    std::ranges::transform(decode_image(file).pixels, heights.pixels.begin(),
                           [](Rgba8 texel) { return texel.g * 257; });
    return heights;
  }
  ivec2 size{0};
  const std::unique_ptr<uint16_t, decltype(&stbi_image_free)> grey(
      stbi_load_16_from_memory(file.data(), int(file.size()), &size.x, &size.y, nullptr, 1), stbi_image_free);
  if (!grey || size != heights.size) bad_input("damaged image");
  std::copy_n(grey.get(), heights.pixels.size(), heights.pixels.begin());
  return heights;
}

double height_at(const Heights& heights, const dvec2& uv) {
  const dvec2 place = uv * dvec2(heights.size - 1);
  const ivec2 low(place);
  const ivec2 high = glm::min(low + 1, heights.size - 1);
  const auto across = [&](int y) { return std::lerp(heights.at(low.x, y), heights.at(high.x, y), place.x - low.x); };
  return std::lerp(across(low.y), across(high.y), place.y - low.y) / 65535;
}

}  // namespace limn
