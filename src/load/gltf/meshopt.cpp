// Debian's meshoptimizer is older than KHR_meshopt_compression. What that adds is decoded here, from its specification.
#include "load/gltf/meshopt.h"

#include <meshoptimizer.h>
#include <algorithm>

#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "base/caps.h"

namespace limn::gltf {
namespace {

constexpr uint8_t second_version = 0xa1;
constexpr size_t group = 16;
using Plane = std::array<uint8_t, 256>;  // one byte of each element in a block

ByteView take(ByteView& rest, size_t count) {
  if (count > rest.size()) bad_input("the compressed data is damaged");
  return std::exchange(rest, rest.subspan(count)).first(count);
}

/// A value with all its bits set stands for a whole byte that follows the group.
void read_group(ByteView& rest, int bits, uint8_t* deltas) {
  const ByteView packed = take(rest, group * bits / 8);
  const int escape = (1 << bits) - 1;
  for (int i = 0; i < int(group) && bits > 0; ++i) {
    const int shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
    const int value = packed[i * bits / 8] >> shift & escape;
    deltas[i] = value == escape && bits < 8 ? take(rest, 1)[0] : value;
  }
}

Plane read_plane(ByteView& rest, int control, size_t count) {
  constexpr std::array widths = {0, 1, 2, 4, 8};
  Plane deltas{};
  if (control == 3) std::ranges::copy(take(rest, count), deltas.begin());
  if (control >= 2) return deltas;
  const size_t groups = (count + group - 1) / group;
  const ByteView modes = take(rest, (groups + 3) / 4);
  for (size_t i = 0; i < groups; ++i)
    read_group(rest, widths[control + (modes[i / 4] >> i % 4 * 2 & 3)], &deltas[i * group]);
  return deltas;
}

/// Four bytes of an element, from the element before.
uint32_t apply_delta(uint32_t before, uint32_t delta, uint8_t mode) {
  if ((mode & 15) == 2) return before ^ std::rotr(delta, mode >> 4);
  if (mode > 1) bad_input("the compressed data is damaged");
  const int bits = mode == 0 ? 8 : 16;
  const uint32_t mask = (1U << bits) - 1;
  uint32_t result = 0;
  for (int shift = 0; shift < 32; shift += bits) {
    const uint32_t zigzag = delta >> shift & mask;
    result |= (((before >> shift) + ((zigzag >> 1) ^ -(zigzag & 1))) & mask) << shift;
  }
  return result;
}

void decode_attributes(ByteView source, size_t stride, Bytes& elements) {
  const size_t channels = stride / 4;
  const size_t tail = stride + channels;
  take(source, 1);
  ByteView rest = take(source, source.size() - std::max<size_t>(tail, 24));
  const ByteView modes = source.last(channels);
  std::vector<uint32_t> last(channels);
  std::memcpy(last.data(), source.last(tail).data(), stride);
  const size_t total = elements.size() / stride;
  const size_t most = std::min(8192 / stride / group * group, Plane().size());
  for (size_t first = 0; first < total; first += most) {
    const size_t count = std::min(total - first, most);
    const ByteView controls = take(rest, channels);
    for (size_t channel = 0; channel < channels; ++channel) {
      std::array<Plane, 4> planes;
      for (int byte = 0; byte < 4; ++byte) planes[byte] = read_plane(rest, controls[channel] >> 2 * byte & 3, count);
      for (size_t i = 0; i < count; ++i) {
        const auto delta = std::bit_cast<uint32_t>(std::array{planes[0][i], planes[1][i], planes[2][i], planes[3][i]});
        last[channel] = apply_delta(last[channel], delta, modes[channel]);
        std::memcpy(&elements[(first + i) * stride + 4 * channel], &last[channel], 4);
      }
    }
  }
}

/// From YCoCg. The highest bit of alpha tells how many bits the others have.
template <class Channel>
void undo_color_filter(Bytes& bytes) {
  using Signed = std::make_signed_t<Channel>;
  constexpr auto white = float(std::numeric_limits<Channel>::max());
  std::array<Channel, 4> color;
  for (size_t at = 0; at < bytes.size(); at += sizeof color) {
    std::memcpy(color.data(), &bytes[at], sizeof color);
    const int most = (1 << std::bit_width(unsigned(color[3] | 1))) - 1;
    const int alpha = color[3] & most >> 1;
    const auto [luma, orange, green] = std::array<int, 3>{color[0], Signed(color[1]), Signed(color[2])};
    const std::array values = {luma + orange - green, luma + green, luma - orange - green, alpha << 1 | (alpha & 1)};
    std::ranges::transform(values, color.begin(),
                           [&](int value) { return Channel(std::lround(float(value) * (white / float(most)))); });
    std::memcpy(&bytes[at], color.data(), sizeof color);
  }
}

}  // namespace

Bytes decode_meshopt(Field compression, ByteView source) {
  const size_t count = compression.required("count").integer(1, limits::mesh_elements);
  const size_t stride = compression.required("byteStride").integer(2, 256);
  const std::string& mode = compression.required("mode").text();
  const std::string filter = compression["filter"].text_or("NONE");
  // meshoptimizer asserts all of this.
  const bool attributes = mode == "ATTRIBUTES" && stride % 4 == 0;
  const bool indices = (mode == "INDICES" || (mode == "TRIANGLES" && count % 3 == 0)) && (stride == 2 || stride == 4);
  const bool filters =
      filter == "NONE" ||
      (attributes && (filter == "EXPONENTIAL" || ((filter == "OCTAHEDRAL" || filter == "COLOR") && stride <= 8) ||
                      (filter == "QUATERNION" && stride == 8)));
  if (!(attributes || indices) || !filters)
    compression.fail("mode {} and filter {} do not suit {} elements of {} bytes", mode, filter, count, stride);
  if (count * stride > source.size() * limits::expansion)
    compression.fail("{} bytes cannot hold {} elements", source.size(), count);

  Bytes bytes(count * stride);
  int (*decode)(void*, size_t, size_t, const uint8_t*, size_t) = meshopt_decodeVertexBuffer;
  if (mode == "TRIANGLES") decode = meshopt_decodeIndexBuffer;
  if (mode == "INDICES") decode = meshopt_decodeIndexSequence;
  if (attributes && !source.empty() && source[0] == second_version) {
    compression.blame([&] { decode_attributes(source, stride, bytes); });
  } else if (decode(bytes.data(), count, stride, source.data(), source.size()) != 0) {
    compression.fail("the compressed data is damaged");
  }
  if (filter == "COLOR") stride == 4 ? undo_color_filter<uint8_t>(bytes) : undo_color_filter<uint16_t>(bytes);
  if (filter == "OCTAHEDRAL") meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == "QUATERNION") meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == "EXPONENTIAL") meshopt_decodeFilterExp(bytes.data(), count, stride);
  return bytes;
}

}  // namespace limn::gltf
