#include "scene/texture.h"

#include "base/caps.h"
#include "base/error.h"
#include "image/decode.h"

namespace limn {

Texture texture_from_file(Bytes file, const std::string& name) {
  const ivec2 size = within(name, [&] { return image_size(file, limits::texture_side); });
  const size_t cost = file.size() + size_t(size.x) * size.y;
  const auto kept = std::make_shared<const Bytes>(std::move(file));
  const auto through = [&](auto* decoder) { return [=] { return within(name, [&] { return decoder(*kept); }); }; };
  Lazy<ByteImage> image{through(decode_image), cost, size};
  if (size_t(size.x) * size.y > huge_texels && can_decode_halved(*kept)) image.decode_halved = through(decode_halved);
  return std::make_shared<Lazy<ByteImage>>(std::move(image));
}

Texture texture_from_pixels(ByteImage image) {
  const ivec2 size = image.size;
  return std::make_shared<Lazy<ByteImage>>(Lazy<ByteImage>{[image = std::move(image)] { return image; }, 0, size});
}

}  // namespace limn
