// Convolves a panorama with the GGX lobe without random samples, so that even a sun leaves no blotches. The lobe is cut
// into rings that double in width, and each ring is summed on a copy of the panorama that is just fine enough for it.
#include "image/prefilter.h"

#include <array>

namespace limn {
namespace {

constexpr int widest_sharp = 4096;
constexpr int coarsest_height = 16;

double row_polar(int y, int height) { return (y + 0.5) / height * pi; }

/// Averages the source texels that fall in each texel of `size`, or takes the nearest if there are none.
FloatImage resampled(const Image<uint32_t>& source, ivec2 size) {
  const auto span = [](int i, int from, int to) {
    const int first = int(int64_t(i) * from / to);
    return ivec2(first, std::max(int(int64_t(i + 1) * from / to), first + 1));
  };
  FloatImage result(size);
  std::array<std::vector<float>, 3> sums;
  for (int y = 0; y < size.y; ++y) {
    sums.fill(std::vector<float>(source.size.x));
    const ivec2 rows = span(y, source.size.y, size.y);
    for (int row = rows[0]; row < rows[1]; ++row) {
      const std::span<const uint32_t> texels = source.row(row);
      for (size_t x = 0; x < texels.size(); ++x) {
        const vec3 color = unpack_rgb9e5(texels[x]);
        sums[0][x] += color.r;
        sums[1][x] += color.g;
        sums[2][x] += color.b;
      }
    }
    for (int x = 0; x < size.x; ++x) {
      const ivec2 columns = span(x, source.size.x, size.x);
      vec4 sum(0);
      for (int i = columns[0]; i < columns[1]; ++i) sum += vec4(sums[0][i], sums[1][i], sums[2][i], rows[1] - rows[0]);
      result.at(x, y) = sum / sum.a;
    }
  }
  return result;
}

FloatImage doubled(const FloatImage& image) {
  FloatImage result(image.size * 2);
  const int width = image.size.x;
  std::vector<vec4> row(width + 2);
  for (int y = 0; y < result.size.y; ++y) {
    const int other = std::clamp(y / 2 + (y % 2 == 0 ? -1 : 1), 0, image.size.y - 1);
    for (int x = 0; x < width; ++x) row[x + 1] = image.at(x, y / 2) * 0.75F + image.at(x, other) * 0.25F;
    row.front() = row[width];
    row.back() = row[1];
    for (int x = 0; x < width; ++x) {
      result.at(2 * x, y) = row[x + 1] * 0.75F + row[x] * 0.25F;
      result.at(2 * x + 1, y) = row[x + 1] * 0.75F + row[x + 2] * 0.25F;
    }
  }
  return result;
}

/// The weight of light at an angle from the mirror direction, seen along the normal (Karis 2013).
double lobe(double cosine, double alpha) {
  const double half_cosine_squared = (1 + cosine) / 2;
  return std::max(cosine, 0.0) * square(alpha / (half_cosine_squared * (square(alpha) - 1) + 1));
}

/// The share of the lobe at `angle` that a grid of this height, or a finer one, sums.
double share(double angle, int height) {
  return height <= coarsest_height ? 1 : 1 - glm::smoothstep(2.0, 5.0, angle / pi * height);
}

/// Adds one ring of the lobe. `source` holds light times solid angle, and in alpha the solid angle.
void add_ring(FloatImage& sum, const FloatImage& source, double alpha, bool innermost) {
  const int width = source.size.x;
  const int height = source.size.y;
  std::vector<float> twice(size_t(width) * 8);  // a row and its copy, so that every shift is one run
  for (int from = 0; from < height; ++from) {
    std::copy_n(&source.at(0, from).r, width * 4, std::copy_n(&source.at(0, from).r, width * 4, twice.begin()));
    for (int y = 0; y < height; ++y) {
      if (share(std::abs(y - from) * pi / height, height) == 0) continue;
      const double along = std::cos(row_polar(y, height)) * std::cos(row_polar(from, height));
      const double across = std::sin(row_polar(y, height)) * std::sin(row_polar(from, height));
      float* out = &sum.at(0, y).r;
      for (int shift = 0; shift <= width / 2; ++shift) {
        const double cosine = std::min(along + across * std::cos(2 * pi * shift / width), 1.0);
        const double angle = std::acos(cosine);
        if (cosine <= 0 || share(angle, height) == 0) break;
        const double ring = share(angle, height) - (innermost ? 0 : share(angle, height * 2));
        const auto weight = float(lobe(cosine, alpha) * ring * (shift % (width / 2) == 0 ? 0.5 : 1));
        if (weight == 0) continue;
        const float* right = &twice[size_t(shift) * 4];
        const float* left = &twice[size_t(width - shift) * 4];
        for (int i = 0; i < width * 4; ++i) out[i] += weight * (left[i] + right[i]);
      }
    }
  }
}

/// The roughest lobe is the cosine, and lights every diffuse surface. Its edge at the horizon is too sharp for a coarse
/// grid. But along a row it is a constant plus a cosine, so running sums give it exactly.
FloatImage cosine_mean(const FloatImage& source) {
  const int width = source.size.x;
  const int height = source.size.y;
  std::vector<vec2> turns(size_t(width) * 2);
  for (size_t x = 0; x < turns.size(); ++x)
    turns[x] = {std::cos(2 * pi * double(x) / width), std::sin(2 * pi * double(x) / width)};
  FloatImage sum(source.size, vec4(0));
  std::vector<glm::dmat3x4> running(turns.size() + 1, glm::dmat3x4(0));  // of light, times 1, the cosine and the sine
  for (int from = 0; from < height; ++from) {
    for (size_t x = 0; x < turns.size(); ++x) {
      const vec4 light = source.at(int(x % width), from);
      running[x + 1] = running[x] + glm::dmat3x4(light, light * turns[x].x, light * turns[x].y);
    }
    for (int y = 0; y < height; ++y) {
      const double along = std::cos(row_polar(y, height)) * std::cos(row_polar(from, height));
      const double across = std::sin(row_polar(y, height)) * std::sin(row_polar(from, height));
      if (along <= -across) continue;
      const int reach = int(std::acos(std::max(-along / across, -1.0)) / (2 * pi) * width);
      for (int first = 0, count = std::min(2 * reach + 1, width); first < width; ++first) {
        const int x = first + reach < width ? first + reach : first + reach - width;
        sum.at(x, y) +=
            (running[first + count] - running[first]) * dvec3(along, across * turns[x].x, across * turns[x].y);
      }
    }
  }
  return sum;
}

FloatImage blurred(const std::vector<FloatImage>& pyramid, double roughness) {
  const double alpha = square(roughness);
  // The lobe is about 2.6 alpha wide at half its height, so texels a little under alpha resolve it.
  size_t finest = 0;
  while (finest + 2 < pyramid.size() && pi / pyramid[finest + 1].size.y < alpha * 0.8) ++finest;
  FloatImage sum = roughness == 1 ? doubled(cosine_mean(pyramid[1])) : FloatImage(pyramid.back().size, vec4(0));
  for (size_t level = roughness == 1 ? 0 : pyramid.size(); level-- > 0;) {
    if (level >= finest) add_ring(sum, pyramid[level], alpha, level == finest);
    if (level > 0) sum = doubled(sum);
  }
  for (vec4& texel : sum.pixels) texel /= texel.a;
  return sum;
}

Image<uint32_t> packed(const FloatImage& image) {
  Image<uint32_t> result(image.size);
  std::ranges::transform(image.pixels, result.pixels.begin(), [](const vec4& texel) { return pack_rgb9e5(texel); });
  return result;
}

void paste_with_borders(Image<uint32_t>& atlas, const Image<uint32_t>& image, int top) {
  for (int y = 0; y < image.size.y; ++y) {
    uint32_t* out = &atlas.at(0, top + y);
    *out = image.row(y).back();
    *std::ranges::copy(image.row(y), out + 1).out = image.row(y).front();
  }
}

}  // namespace

PrefilteredPanorama prefilter(const RadianceImage& panorama) {
  constexpr ivec2 blur_size = PrefilteredPanorama::blur_size;
  Image<uint32_t> reduced;
  const ivec2 sharp_size = glm::min(panorama.texels.size, ivec2(widest_sharp, widest_sharp / 2));
  if (sharp_size != panorama.texels.size) reduced = packed(resampled(panorama.texels, sharp_size));
  const Image<uint32_t>& sharp = reduced.pixels.empty() ? panorama.texels : reduced;

  const ivec2 atlas_size(std::max(sharp_size.x, blur_size.x) + 2,
                         sharp_size.y + PrefilteredPanorama::levels * blur_size.y);
  PrefilteredPanorama result{{Image<uint32_t>(atlas_size), panorama.scale}, sharp_size};
  paste_with_borders(result.atlas.texels, sharp, 0);

  std::vector<FloatImage> pyramid = {resampled(sharp, blur_size)};
  for (int y = 0; y < blur_size.y; ++y) {
    for (vec4& texel : pyramid[0].row(y)) texel *= float(std::sin(row_polar(y, blur_size.y)));
  }
  while (pyramid.back().size.y > coarsest_height) {
    pyramid.push_back(halved(pyramid.back(), [](auto... texels) { return (texels + ...); }));
  }
  for (int level = 0; level < PrefilteredPanorama::levels; ++level) {
    const FloatImage blur = blurred(pyramid, (level + 1.0) / PrefilteredPanorama::levels);
    paste_with_borders(result.atlas.texels, packed(blur), sharp_size.y + level * blur_size.y);
  }
  return result;
}

}  // namespace limn
