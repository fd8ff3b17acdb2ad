#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/files.h"
#include "base/hash.h"
#include "image/mipmaps.h"
#include "image/radiance.h"

namespace limn {

/// An image that is decoded only if a picture needs it. `decode` may be called on any thread, and more than once.
template <class Pixels>
struct Lazy {
  std::function<Pixels()> decode;
  size_t cost = 0;                                  // roughly how long decoding takes, to start the longest first
  ivec2 size{0};                                    // if it is known before decoding
  std::function<Pixels()> decode_halved = nullptr;  // if that takes much less memory than halving afterwards
  int stored_levels = 1;                            // mipmaps that the file holds
  std::function<Pixels(int)> decode_level = nullptr;
  uint64_t serial = next_serial();
};

using Texture = std::shared_ptr<const Lazy<ByteImage>>;
/// An equirectangular picture of the surroundings.
using Panorama = std::shared_ptr<const Lazy<RadianceImage>>;

/// From this many texels on, decoding one texture takes a large share of a worker's memory.
constexpr size_t huge_texels = size_t{1} << 26;

/// Checks the header now. Messages, now or on decoding, start with `name`.
Texture texture_from_file(Bytes file, const std::string& name);
Texture texture_from_pixels(ByteImage image);

/// The levels from `first_level` down to one texel.
Mipmaps decode_mipmaps(const Texture& texture, Encoding encoding, int first_level);

enum class Wrap { Repeat, Clamp, Mirror };
enum class Filter { None, Nearest, Linear };

struct Sampling {
  Wrap wrap_u = Wrap::Repeat;
  Wrap wrap_v = Wrap::Repeat;
  Filter magnify = Filter::Linear;
  Filter minify = Filter::Linear;
  Filter mipmap = Filter::Linear;

  // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the 0 that orderings are compared with for a pointer.
  auto operator<=>(const Sampling&) const = default;
};

struct TextureUse {
  Texture texture;
  Sampling sampling;
  bool anisotropic = false;
  int uv_set = 0;
  vec2 offset{0};
  float rotation = 0;  // radians
  vec2 scale{1};

  bool operator==(const TextureUse&) const = default;
};

}  // namespace limn
