#include "scene/texture.h"

#include "base/caps.h"
#include "base/error.h"
#include "image/decode.h"

namespace limn {

Texture texture_from_file(Bytes file, const std::string& name) {
  const ivec2 size = within(name, [&] { return image_size(file, limits::texture_side); });
  const size_t cost = file.size() + size_t(size.x) * size.y;
  auto decode = [file = std::move(file), name] { return within(name, [&] { return decode_image(file); }); };
  return std::make_shared<Lazy<ByteImage>>(Lazy<ByteImage>{std::move(decode), cost, size});
}

Texture texture_from_pixels(ByteImage image) {
  const ivec2 size = image.size;
  return std::make_shared<Lazy<ByteImage>>(Lazy<ByteImage>{[image = std::move(image)] { return image; }, 0, size});
}

}  // namespace limn
