#pragma once

#include "base/files.h"
#include "image/image.h"

namespace limn {

/// For formats without alpha. Blends in linear light, as a white background in the scene would.
ByteImage over_white(ByteImage image);

Bytes encode_jpeg(const ByteImage& image, int quality);
/// Lossless at a quality of 100.
Bytes encode_webp(const ByteImage& image, int quality);
Bytes encode_tga(const ByteImage& image);
Bytes encode_bmp(const ByteImage& image);
/// `image` is premultiplied.
Bytes encode_hdr(const FloatImage& image);

/// NumPy's format. `type` is its name for one value, such as "<f4". One channel gives a 2D array.
Bytes encode_npy(ivec2 size, int channels, std::string_view type, ByteView values);
/// Middlebury's format for optical flow.
Bytes encode_flo(const Image<vec2>& flow);

template <class Pixel>
ByteView bytes_of(const Image<Pixel>& image) {
  return {reinterpret_cast<const uint8_t*>(image.pixels.data()), image.pixels.size() * sizeof(Pixel)};
}

}  // namespace limn
