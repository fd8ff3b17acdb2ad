#include "scene/texture.h"

#include "base/caps.h"
#include "base/error.h"
#include "image/decode.h"
#include "image/ktx2/ktx2.h"

namespace limn {

Texture texture_from_file(Bytes file, const std::string& name) {
  const ivec2 size = within(name, [&] { return image_size(file, limits::texture_side); });
  const size_t cost = file.size() + size_t(size.x) * size.y;
  const auto kept = std::make_shared<const Bytes>(std::move(file));
  const auto through = [&](auto* decoder) { return [=] { return within(name, [&] { return decoder(*kept); }); }; };
  Lazy<ByteImage> image{through(decode_image), cost, size};
  if (size_t(size.x) * size.y > huge_texels && can_decode_halved(*kept)) image.decode_halved = through(decode_halved);
  if (is_ktx2(*kept)) {
    image.stored_levels = ktx2_levels(*kept);
    image.decode_level = [=](int level) { return within(name, [&] { return decode_ktx2(*kept, level); }); };
  }
  return std::make_shared<Lazy<ByteImage>>(std::move(image));
}

Mipmaps decode_mipmaps(const Texture& texture, Encoding encoding, int first_level) {
  if (first_level > 0 && texture->decode_halved)
    return make_mipmaps(texture->decode_halved(), encoding, first_level - 1);
  if (texture->stored_levels == 1) return make_mipmaps(texture->decode(), encoding, first_level);
  const int start = std::min(first_level, texture->stored_levels - 1);
  Mipmaps stored;
  for (int level = start; level < texture->stored_levels; ++level) stored.push_back(texture->decode_level(level));
  return complete_mipmaps(std::move(stored), encoding, first_level - start);
}

Texture texture_from_pixels(ByteImage image) {
  const ivec2 size = image.size;
  return std::make_shared<Lazy<ByteImage>>(Lazy<ByteImage>{[image = std::move(image)] { return image; }, 0, size});
}

}  // namespace limn
