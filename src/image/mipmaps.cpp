#include "image/mipmaps.h"

#include "image/srgb.h"

namespace limn {
namespace {

Rgba8 mean_of_bytes(Rgba8 a, Rgba8 b, Rgba8 c, Rgba8 d) {
  // Two channels at a time, each in 16 bits of a word.
  constexpr uint32_t lanes = 0x00ff00ff;
  const auto mean = [&](int shift) {
    const auto part = [&](Rgba8 texel) { return std::bit_cast<uint32_t>(texel) >> shift & lanes; };
    return ((part(a) + part(b) + part(c) + part(d) + 0x00020002) >> 2 & lanes) << shift;
  };
  return std::bit_cast<Rgba8>(mean(0) | mean(8));
}

ByteImage halved_srgb(const ByteImage& image, bool by_alpha) {
  const SrgbTables& srgb = srgb_tables();
  return halved(image, [&srgb, by_alpha](Rgba8 a, Rgba8 b, Rgba8 c, Rgba8 d) {
    const auto word = [](Rgba8 texel) { return std::bit_cast<uint32_t>(texel); };
    if (word(a) == word(b) && word(c) == word(d) && word(a) == word(c)) return a;
    const int alpha = a.a + b.a + c.a + d.a;
    const auto mean = [&](uint8_t p, uint8_t q, uint8_t r, uint8_t s) {
      const auto& linear = srgb.linear;
      if (!by_alpha || alpha == 0 || alpha == 4 * 255) {
        return srgb.encoded[(linear[p] + linear[q] + linear[r] + linear[s] + 2) / 4];
      }
      return srgb.encoded[(linear[p] * a.a + linear[q] * b.a + linear[r] * c.a + linear[s] * d.a) / alpha];
    };
    return Rgba8(mean(a.r, b.r, c.r, d.r), mean(a.g, b.g, c.g, d.g), mean(a.b, b.b, c.b, d.b), (alpha + 2) / 4);
  });
}

/// A sampler mixes neighbouring texels without regard to alpha, so clear ones take the colour of those around them.
void fill_clear_edges(ByteImage& image) {
  const ivec2 size = image.size;
  for (int y = 0; y < size.y; ++y) {
    const std::array rows = {&image.at(0, (y + size.y - 1) % size.y), &image.at(0, y), &image.at(0, (y + 1) % size.y)};
    const auto column_shows = [&](int x) { return (rows[0][x].a | rows[1][x].a | rows[2][x].a) != 0; };
    for (int x = 0; x < size.x; ++x) {
      if (rows[1][x].a != 0) continue;
      const std::array columns = {x == 0 ? size.x - 1 : x - 1, x, x + 1 == size.x ? 0 : x + 1};
      if (std::ranges::none_of(columns, column_shows)) continue;
      ivec4 sum(0);
      for (const Rgba8* row : rows) {
        for (const int column : columns) sum += ivec4(ivec3(row[column]), 1) * int(row[column].a);
      }
      rows[1][x] = Rgba8(ivec3(sum) / sum.a, 0);
    }
  }
}

}  // namespace

Mipmaps make_mipmaps(ByteImage image, Encoding encoding, int first_level) {
  Mipmaps levels;
  levels.push_back(std::move(image));
  return complete_mipmaps(std::move(levels), encoding, first_level);
}

Mipmaps complete_mipmaps(Mipmaps levels, Encoding encoding, int first_level) {
  while (levels.back().size != ivec2(1)) {
    levels.push_back(encoding == Encoding::Linear
                         ? halved(levels.back(), [](auto... texels) { return mean_of_bytes(texels...); })
                         : halved_srgb(levels.back(), encoding == Encoding::SrgbCutout));
    if (first_level-- > 0) levels.erase(levels.begin());
  }
  if (encoding == Encoding::SrgbCutout) std::ranges::for_each(levels, fill_clear_edges);
  return levels;
}

}  // namespace limn
