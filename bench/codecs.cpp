// Times limn's own PNG and HDR code beside the libraries that it replaces. Takes a PNG file and an HDR file.
#include <fmt/core.h>
#include <spng.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <functional>

#include "base/stopwatch.h"
#include "image/png_reader.h"
#include "image/png_writer.h"
#include "image/radiance.h"

namespace limn {
namespace {

void report(std::string_view name, const std::function<void()>& work) {
  double least = infinity;
  for (int run = 0; run < 5; ++run) {
    const double start = seconds_now();
    work();
    least = std::min(least, seconds_now() - start);
  }
  fmt::print("| {} | {:.1f} ms |\n", name, 1000 * least);
}

using Spng = std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)>;

void read_with_spng(ByteView file) {
  const Spng context(spng_ctx_new(0), spng_ctx_free);
  spng_set_png_buffer(context.get(), file.data(), file.size());
  ByteImage image(png_size(file));
  spng_decode_image(context.get(), image.pixels.data(), image.pixels.size() * 4, SPNG_FMT_RGBA8, 0);
}

/// At its fastest setting that still compresses.
void write_with_spng(const ByteImage& image) {
  const Spng context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_ihdr header{};
  header.width = image.size.x;
  header.height = image.size.y;
  header.bit_depth = 8;
  header.color_type = SPNG_COLOR_TYPE_TRUECOLOR_ALPHA;
  spng_set_ihdr(context.get(), &header);
  spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 1);
  spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP);
  spng_encode_image(context.get(), image.pixels.data(), image.pixels.size() * 4, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
}

void read_hdr_with_stb(ByteView file) {
  ivec2 size(0);
  float* floats = stbi_loadf_from_memory(file.data(), int(file.size()), &size.x, &size.y, nullptr, 4);
  FloatImage image(size);
  std::copy_n(floats, 4 * image.pixels.size(), &image.pixels[0].r);
  stbi_image_free(floats);
  to_radiance(image);
}

void compare(const Bytes& png, const Bytes& hdr) {
  ivec2 size(0);
  report("Read PNG: limn", [&] { decode_png(png); });
  report("Read PNG: libspng", [&] { read_with_spng(png); });
  report("Read PNG: stb_image",
         [&] { stbi_image_free(stbi_load_from_memory(png.data(), int(png.size()), &size.x, &size.y, nullptr, 4)); });
  const ByteImage image = decode_png(png);
  report("Write PNG: limn", [&] { encode_png(image); });
  report("Write PNG: libspng", [&] { write_with_spng(image); });
  report("Write PNG: stb_image_write",
         [&] { stbi_write_png_to_func([](void*, void*, int) {}, nullptr, size.x, size.y, 4, image.pixels.data(), 0); });
  report("Read HDR: limn", [&] { decode_radiance(hdr); });
  report("Read HDR: stb_image", [&] { read_hdr_with_stb(hdr); });
}

}  // namespace
}  // namespace limn

int main(int count, char** arguments) {
  if (count != 3) return 2;
  limn::compare(limn::read_file(arguments[1]), limn::read_file(arguments[2]));
}
