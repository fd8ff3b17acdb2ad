#include "image/ktx2/ktx2.h"

#include "base/error.h"
#include "image/decode.h"
#include "properties.h"
#include "scene/texture.h"

namespace limn {
namespace {

Bytes data_file(const std::string& name) { return read_file(Path(LIMN_TEST_DATA) / name); }

TEST(Ktx2, GivesTheTexelsOfTheReferenceTranscoderAtEveryLevel) {
  for (const std::string name : {"patches_etc1s", "patches_uastc"}) {
    const Texture texture = texture_from_file(data_file(name + ".ktx2"), name);
    EXPECT_EQ(texture->size, ivec2(50, 38));
    Bytes texels;
    for (const ByteImage& level : decode_mipmaps(texture, Encoding::Srgb, 0)) {
      for (const Rgba8& texel : level.pixels) texels.insert(texels.end(), {texel.r, texel.g, texel.b, texel.a});
    }
    EXPECT_EQ(texels, data_file(name + ".rgba")) << name;
    EXPECT_EQ(decode_mipmaps(texture, Encoding::Srgb, 2)[0].pixels, decode_ktx2(data_file(name + ".ktx2"), 2).pixels);
  }
}

TEST(Ktx2, DecodesADamagedFileWholeOrRefusesIt) {
  holds([] {
    Bytes file = data_file(any_int(0, 1) == 0 ? "patches_etc1s.ktx2" : "patches_uastc.ktx2");
    for (int i = 0; i < 3; ++i) file[any_int(12, int(file.size()) - 1)] = uint8_t(any_int(0, 255));
    try {
      const ivec2 size = image_size(file, 1024);
      RC_ASSERT(decode_image(file).size == size);
    } catch (const Error& error) {
      RC_ASSERT(error.status() == Status::BadInput);
    }
  });
}

}  // namespace
}  // namespace limn
