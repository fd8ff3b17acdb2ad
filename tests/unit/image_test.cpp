#include <stb_image_write.h>
#include <optional>
#include <random>
#include <set>

#include "base/error.h"
#include "image/decode.h"
#include "image/deflater.h"
#include "image/encode.h"
#include "image/mipmaps.h"
#include "image/png_writer.h"
#include "image/prefilter.h"
#include "image/srgb.h"
#include "properties.h"

namespace limn {
namespace {

ByteImage any_image(bool opaque) {
  ByteImage image({any_int(1, 40), any_int(1, 19)});
  std::mt19937 random(any_int(0, 9999));
  const uint32_t mask = any_int(0, 1) == 0 ? ~0U : 0x03030303;  // small values meet the Paeth predictor's ties
  for (Rgba8& pixel : image.pixels) pixel = std::bit_cast<Rgba8>(uint32_t(random() & mask) | (opaque ? 0xff000000 : 0));
  return image;
}

TEST(Png, ReadsEveryFilterAsAnotherEncoderWritesIt) {
  holds([] {
    const int channels = any_int(3, 4);
    const ByteImage image = any_image(channels == 3);
    Bytes samples;
    for (const Rgba8& pixel : image.pixels) samples.insert(samples.end(), &pixel.r, &pixel.r + channels);
    stbi_write_force_png_filter = any_int(-1, 4);
    Bytes file;
    const auto append = [](void* user, void* data, int size) {
      static_cast<Bytes*>(user)->assign(static_cast<uint8_t*>(data), static_cast<uint8_t*>(data) + size);
    };
    stbi_write_png_to_func(append, &file, image.size.x, image.size.y, channels, samples.data(), 0);
    RC_ASSERT(bool(decode_image(file).pixels == image.pixels));
  });
}

TEST(Png, ComesBackAsWrittenAtAnyCompression) {
  holds([] {
    const ByteImage image = any_image(any_int(0, 1) == 1);
    RC_ASSERT(bool(decode_image(encode_png(image, any_int(1, 3))).pixels == image.pixels));
  });
}

TEST(Png, CutShortIsRefused) {
  Bytes file = encode_png(ByteImage({64, 64}, Rgba8(9)));
  file.resize(file.size() - 20);
  EXPECT_THROW(decode_image(file), Error);
}

TEST(Srgb, EveryByteComesBackAsItself) {
  for (int byte = 0; byte < 256; ++byte) EXPECT_EQ(srgb_tables().encode(srgb_to_linear(float(byte) / 255)), byte);
}

TEST(Mipmaps, AverageInLinearLightAndIgnoreTransparentColours) {
  ByteImage image({2, 1}, Rgba8(255));
  image.at(1, 0) = Rgba8(0);
  EXPECT_EQ(make_mipmaps(image, Encoding::Linear)[1].at(0, 0), Rgba8(128));
  EXPECT_EQ(make_mipmaps(image, Encoding::Srgb)[1].at(0, 0), Rgba8(188, 188, 188, 128));
  EXPECT_EQ(make_mipmaps(image, Encoding::SrgbCutout)[1].at(0, 0), Rgba8(255, 255, 255, 128));
}

TEST(Radiance, KeepsNineBitsOfTheBrightestChannel) {
  holds([] {
    const vec3 color = glm::abs(any_point(1)) * std::exp2(any_real(-8, 15));
    RC_ASSERT(largest(glm::abs(unpack_rgb9e5(pack_rgb9e5(color)) - color)) <= largest(color) / 500 + 1e-7F);
  });
}

TEST(Radiance, ReadsHdrWithASunPastTheTexelsRange) {
  FloatImage image({16, 8}, vec4(0.5, 0.25, 2, 1));
  image.at(3, 2) = vec4(1 << 20, 0, 0, 1);
  const RadianceImage read = decode_radiance(encode_hdr(image));
  EXPECT_EQ(unpack_rgb9e5(read.texels.at(0, 0)) * read.scale, vec3(0.5, 0.25, 2));
  EXPECT_EQ(unpack_rgb9e5(read.texels.at(3, 2)).r * read.scale, 1 << 20);
}

TEST(Prefilter, IrradianceOfABrightUpperHalfIsExact) {
  FloatImage sky({256, 128}, vec4(0));
  std::fill_n(sky.pixels.begin(), sky.pixels.size() / 2, vec4(1));
  const PrefilteredPanorama made = prefilter(to_radiance(sky));
  const int top = made.atlas.texels.size.y - 128;
  for (int y = 0; y < 128; ++y) {
    EXPECT_NEAR(unpack_rgb9e5(made.atlas.texels.at(40, top + y)).r, (1 + std::cos((y + 0.5) / 128 * pi)) / 2, 0.003);
  }
}

// ISA-L filed the third byte's place under the hash of its state's address. That changed the result when the four bytes
// there had the same hash and came again. So short an input has only 512 hashes, and these inputs have every one.
TEST(Deflater, GivesTheSameBytesWhereverItLiesInMemory) {
  std::vector<std::optional<Deflater>> places(3);  // each is larger than 64 KB, the step that the hash saw
  std::mt19937 random(1);
  for (int trial = 0; trial < 8000; ++trial) {
    Bytes input(400);
    std::generate_n(input.begin(), 14, [&] { return uint8_t(random()); });
    std::copy_n(&input[2], 12, &input[40]);
    std::set<Bytes> results;
    for (std::optional<Deflater>& place : places) {
      const ByteView output = place.emplace().add(input, true);
      results.emplace(output.begin(), output.end());
    }
    ASSERT_EQ(results.size(), 1) << trial;
  }
}

}  // namespace
}  // namespace limn
