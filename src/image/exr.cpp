#include "image/exr.h"

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <ImfOutputFile.h>
#include <ImfStdIO.h>

#include "base/caps.h"
#include "base/error.h"

namespace limn {
namespace {

Imf::FrameBuffer interleaved(const std::vector<std::string>& channels, const float* values,
                             const Imath::Box2i& window) {
  Imf::FrameBuffer buffer;
  const size_t pixel = channels.size() * sizeof(float);
  for (size_t i = 0; i < channels.size(); ++i) {
    const double absent = channels[i] == "A" ? 1 : 0;
    buffer.insert(channels[i],
                  Imf::Slice::Make(Imf::FLOAT, values + i, window, pixel, pixel * (window.size().x + 1), 1, 1, absent));
  }
  return buffer;
}

}  // namespace

bool is_exr(ByteView file) { return as_text(file).starts_with("\x76\x2f\x31\x01"); }

FloatImage decode_exr(ByteView file) try {
  Imf::Header::setMaxImageSize(limits::texture_side, limits::texture_side);
  Imf::Header::setMaxTileSize(limits::texture_side, limits::texture_side);
  Imf::StdISStream stream;
  stream.str(std::string(as_text(file)));
  Imf::InputFile input(stream, 0);
  if (!input.isComplete()) bad_input("the file is cut short");
  const Imf::ChannelList& stored = input.header().channels();
  const bool grey = stored.findChannel("R") == nullptr;
  const char* only = stored.findChannel("Y") != nullptr ? "Y" : "Z";
  if (grey && stored.findChannel(only) == nullptr) bad_input("it has no channel named R, Y or Z");
  const Imath::Box2i window = input.header().dataWindow();
  FloatImage image({window.size().x + 1, window.size().y + 1});
  input.setFrameBuffer(interleaved({grey ? only : "R", "G", "B", "A"}, &image.pixels[0].r, window));
  input.readPixels(window.min.y, window.max.y);
  if (grey) {
    for (vec4& pixel : image.pixels) pixel.g = pixel.b = pixel.r;
  }
  return image;
} catch (const std::exception& error) {
  bad_input("cannot read the EXR image: {}", error.what());
}

Bytes encode_exr(ivec2 size, const std::vector<std::string>& channels, const float* values, int compression) {
  Imf::Header header(size.x, size.y);
  header.compression() = compression <= 1 ? Imf::RLE_COMPRESSION : Imf::ZIP_COMPRESSION;
  header.zipCompressionLevel() = compression;
  for (const std::string& name : channels) header.channels().insert(name, Imf::Channel(Imf::FLOAT));
  Imf::FrameBuffer buffer = interleaved(channels, values, header.dataWindow());
  // OpenCV and ImageMagick need a Y, or all of R, G and B; from the latter OpenCV makes a grey that is 9% too large.
  // ffmpeg takes Z for blue, and then needs X and Y for red and green.
  for (const char* grey : {"X", "Y"}) {
    if (channels.size() != 1) break;
    header.channels().insert(grey, Imf::Channel(Imf::FLOAT));
    buffer.insert(grey, Imf::Slice(buffer[channels[0]]));
  }
  // A channel with no data is written as zeros.
  if (channels.size() == 2) header.channels().insert("B", Imf::Channel(Imf::FLOAT));
  Imf::StdOSStream stream;
  {
    Imf::OutputFile output(stream, header, 0);
    output.setFrameBuffer(buffer);
    output.writePixels(size.y);
  }
  const std::string text = stream.str();
  return {text.begin(), text.end()};
}

}  // namespace limn
