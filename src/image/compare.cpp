#include "image/compare.h"

#include "base/caps.h"
#include "base/error.h"
#include "image/decode.h"
#include "image/encode.h"
#include "image/exr.h"
#include "image/heights.h"
#include "image/png_reader.h"
#include "image/srgb.h"

namespace limn {
namespace {

vec3 cielab(const vec3& linear) {
  static const mat3 to_xyz(0.4339, 0.2126, 0.0178, 0.3762, 0.7152, 0.1095, 0.1899, 0.0722,
                           0.8727);  // over the white point
  vec3 f = to_xyz * linear;
  for (int i = 0; i < 3; ++i) f[i] = f[i] > 0.008856F ? std::cbrt(f[i]) : 7.787F * f[i] + 16.0F / 116;
  return {116 * f.y - 16, 500 * (f.x - f.y), 200 * (f.y - f.z)};
}

float most(const vec4& v) { return std::max(largest(v), v.a); }

float distance(const vec4& a, const vec4& b, bool is_data) {
  if (a == b) return 0;
  if (is_data) {
    const float change =
        100 * most(glm::abs(a - b)) / std::max({largest(glm::abs(a)), largest(glm::abs(b)), most(glm::abs(a - b))});
    return std::isnan(change) ? 100 : change;
  }
  const SrgbTables& srgb = srgb_tables();
  const glm::ivec4 levels = glm::abs(glm::ivec4(to_rgba8(a, srgb)) - glm::ivec4(to_rgba8(b, srgb)));
  if (std::max(largest(levels), levels.a) <= 1) return 0;
  const auto over = [&](float grey) {
    return glm::distance(cielab(vec3(a) + grey * (1 - a.a)), cielab(vec3(b) + grey * (1 - b.a)));
  };
  return a.a == b.a && a.a == 1 ? over(0) : std::max(over(0), over(1));
}

template <class Visit>
void each_neighbour(ivec2 size, ivec2 pixel, const Visit& visit) {
  const Rect around = Rect{pixel - 1, pixel + 2}.clipped({ivec2(0), size});
  for (int y = around.low.y; y < around.high.y; ++y) {
    for (int x = around.low.x; x < around.high.x; ++x) visit(x, y);
  }
}

/// Whether moving a share of the pixel's samples across an edge of `image` could turn it into `other`.
bool could_be_edge(const FloatImage& image, ivec2 pixel, const vec4& other) {
  const vec4 own = image.at(pixel.x, pixel.y);
  vec4 low = own;
  vec4 high = own;
  each_neighbour(image.size, pixel, [&](int x, int y) {
    low = glm::min(low, image.at(x, y));
    high = glm::max(high, image.at(x, y));
  });
  const float contrast = most(high - low);
  return most(glm::abs(other - own)) <= 0.55F * contrast &&
         most(glm::abs(glm::clamp(other, low, high) - other)) <= 0.26F * contrast;
}

void forgive_lone_pixels(Image<uint8_t>& marks) {
  const Image<uint8_t> before = marks;
  for (int y = 0; y < marks.size.y; ++y) {
    for (int x = 0; x < marks.size.x; ++x) {
      if (before.at(x, y) != 2) continue;
      int changed = 0;
      each_neighbour(marks.size, {x, y}, [&](int i, int j) { changed += before.at(i, j) == 2 ? 1 : 0; });
      if (changed < std::min(3, marks.size.x * marks.size.y)) marks.at(x, y) = 1;
    }
  }
}

}  // namespace

Comparable read_comparable(const Path& path) {
  const Bytes file = read_file(path);
  return within(path, [&]() -> Comparable {
    if (is_exr(file)) return {decode_exr(file), true};
    Comparable result{FloatImage(image_size(file, limits::texture_side)),
                      is_png(file) && file[24] == 16 && file[25] == 0};
    if (result.is_data) {
      std::ranges::transform(decode_heights(file).pixels, result.image.pixels.begin(),
                             [](uint16_t value) { return vec4(vec3(value), 1); });
      return result;
    }
    const SrgbTables& srgb = srgb_tables();
    std::ranges::transform(decode_image(file).pixels, result.image.pixels.begin(), [&](Rgba8 pixel) {
      return vec4(vec3(srgb.linear[pixel.r], srgb.linear[pixel.g], srgb.linear[pixel.b]) / float(SrgbTables::one), 1) *
             (float(pixel.a) / 255);
    });
    return result;
  });
}

Difference compare(const Comparable& expected, const Comparable& actual, const Tolerance& tolerance,
                   const ByteImage& ignore) {
  Difference result{.marks = Image<uint8_t>(expected.image.size)};
  size_t compared = 0;
  for (int y = 0; y < expected.image.size.y; ++y) {
    for (int x = 0; x < expected.image.size.x; ++x) {
      if (!ignore.pixels.empty() && ignore.at(x, y).g >= 128 && ignore.at(x, y).a >= 128) continue;
      const vec4& a = expected.image.at(x, y);
      const vec4& b = actual.image.at(x, y);
      if (a.a > 0 || b.a > 0) ++compared;
      const float change = distance(a, b, expected.is_data || actual.is_data);
      if (change == 0) continue;
      const bool edge =
          !tolerance.exact_edges && could_be_edge(expected.image, {x, y}, b) && could_be_edge(actual.image, {x, y}, a);
      if (change > tolerance.threshold) result.marks.at(x, y) = edge ? 1 : 2;
      result.mean += std::min<double>(change, edge ? 1 : 10);  // a few edges must not outweigh a small picture
      result.worst = std::max<double>(result.worst, change);
    }
  }
  if (!tolerance.exact_edges) forgive_lone_pixels(result.marks);
  result.pixels = std::ranges::count(result.marks.pixels, 2);
  result.mean /= double(std::max<size_t>(compared, 1));
  result.passes = double(result.pixels) <= tolerance.max_pixels && result.mean <= tolerance.max_mean;
  return result;
}

ByteImage viewable(const Comparable& comparable) {
  float brightest = 1;
  for (const vec4& pixel : comparable.image.pixels) brightest = std::max(brightest, largest(pixel));
  ByteImage image(comparable.image.size);
  std::ranges::transform(comparable.image.pixels, image.pixels.begin(), [&, &srgb = srgb_tables()](const vec4& pixel) {
    return to_rgba8(vec4(vec3(pixel) / brightest, pixel.a), srgb);
  });
  return image;
}

ByteImage difference_picture(const Comparable& expected, const Difference& difference) {
  ByteImage image = over_white(viewable(expected));
  for (size_t i = 0; i < image.pixels.size(); ++i) {
    const std::array colors = {Rgba8(glm::ivec3(192 + image.pixels[i].g / 4), 255), Rgba8(255, 200, 0, 255),
                               Rgba8(255, 0, 0, 255)};
    image.pixels[i] = colors[difference.marks.pixels[i]];
  }
  return image;
}

}  // namespace limn
