#include "image/ktx2/uastc.h"

namespace limn::ktx2 {
namespace {

// The subset of each texel, row by row, for each value of a block's pattern field.
using Pattern = std::string_view;
constexpr auto two_subsets = std::to_array<Pattern>(
    {"0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111", "1111111011101100",
     "0011011101111111", "1110110010000000", "1111111011001000", "0000000000010011", "1100100000000000",
     "0000000101111111", "1111111111101000", "1110100000000000", "1111111100000000", "0000111111111111",
     "1111111111110000", "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
     "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000", "1111011101110011",
     "0110011001100110", "1111000000001111", "1010101010101010", "1111000011110000", "1001001101101100"});
constexpr auto three_subsets =
    std::to_array<Pattern>({"0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
                            "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
                            "2012201220122012", "1111000022221111", "0022001100110022"});
constexpr auto two_subsets_of_mode_7 = std::to_array<Pattern>(
    {"0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011", "1111111100001111",
     "0100010001000100", "0001001111111111", "0111001100110011", "1100000000111100", "0111011100000000",
     "0000000011101110", "1100000000001100", "0111001100000000", "0000000111111111", "1111111111110110",
     "1100110011001000", "1111111110001000", "0011011011001000", "1111011100000000"});

/// How a block is laid out. Its fields come in the order of these members.
struct Mode {
  uint32_t code;
  int code_bits;
  int hint_bits;  // for transcoding to other block formats
  std::span<const Pattern> patterns;
  int planes;      // with two, one channel has weights of its own
  int channels;    // 2 for grey and alpha
  int digit_base;  // 3 or 5 if each endpoint has such a digit above its bits, and otherwise 1
  int endpoint_bits;
  int weight_bits;
};

constexpr uint32_t solid_code = 0x17;
constexpr std::array<Mode, 18> modes = {{
    {0x01, 4, 15, {}, 1, 3, 3, 6, 4},
    {0x35, 6, 15, {}, 1, 3, 1, 8, 2},
    {0x1d, 5, 15, two_subsets, 1, 3, 1, 4, 3},
    {0x03, 5, 15, three_subsets, 1, 3, 3, 2, 2},
    {0x13, 5, 15, two_subsets, 1, 3, 5, 3, 2},
    {0x0b, 5, 15, {}, 1, 3, 1, 8, 3},
    {0x1b, 5, 15, {}, 2, 3, 5, 5, 2},
    {0x07, 5, 15, two_subsets_of_mode_7, 1, 3, 5, 3, 2},
    {0x0f, 5, 23, two_subsets, 1, 4, 1, 4, 2},
    {0x02, 3, 17, {}, 1, 4, 3, 4, 4},
    {0x00, 2, 17, {}, 2, 4, 3, 4, 2},
    {0x06, 3, 17, {}, 1, 4, 3, 6, 3},
    {0x1f, 5, 23, {}, 2, 4, 1, 8, 1},
    {0x0d, 5, 23, {}, 1, 4, 1, 8, 2},
    {0x05, 7, 23, {}, 1, 2, 1, 8, 4},
    {0x15, 6, 23, two_subsets, 1, 2, 1, 8, 2},
    {0x25, 6, 23, {}, 2, 2, 1, 8, 2},
    {0x09, 4, 15, {}, 1, 3, 1, 5, 5},
}};

/// Repeats `value`'s bits until they fill `width`.
int replicated(int value, int bits, int width) {
  int result = 0;
  for (int shift = width - bits; shift > -bits; shift -= bits) result |= shift >= 0 ? value << shift : value >> -shift;
  return result;
}

/// ASTC's unquantisation, for the ranges that UASTC uses.
int unquantised(const Mode& mode, int digit, int bits) {
  if (mode.digit_base == 1) return replicated(bits, mode.endpoint_bits, 8);
  const int high = bits >> 1;
  int scaled = 0;  // to nine bits
  switch (mode.endpoint_bits) {
    case 2: scaled = digit * 93 + high * 0x116; break;
    case 3: scaled = digit * 26 + (high << 7 | high << 1 | high >> 1); break;
    case 4: scaled = digit * 22 + (high << 6 | high); break;
    case 5: scaled = digit * 6 + (high << 5 | high >> 3); break;
    default: scaled = digit * 5 + (high << 4 | high >> 4);
  }
  return bits % 2 == 0 ? scaled >> 2 : 255 - (scaled >> 2);
}

struct Endpoints {
  ivec4 low{255};
  ivec4 high{255};
};

std::array<Endpoints, 3> read_endpoints(Bits& bits, const Mode& mode, int subsets) {
  const int count = 2 * mode.channels * subsets;
  std::array<int, 18> values{};
  const int in_pack = mode.digit_base == 3 ? 5 : 3;
  for (int first = 0; mode.digit_base > 1 && first < count; first += in_pack) {
    const int end = std::min(first + in_pack, count);
    uint32_t range = 1;
    for (int i = first; i < end; ++i) range *= mode.digit_base;
    auto pack = int(bits.take(int(std::bit_width(range))));
    for (int i = first; i < end; ++i, pack /= mode.digit_base) values[i] = pack % mode.digit_base;
  }
  std::array<Endpoints, 3> endpoints;
  for (int i = 0; i < count; ++i) {
    Endpoints& pair = endpoints[i / 2 / mode.channels];
    ivec4& end = i % 2 == 0 ? pair.low : pair.high;
    const int value = unquantised(mode, values[i], int(bits.take(mode.endpoint_bits)));
    const int channel = i / 2 % mode.channels;
    if (mode.channels > 2) {
      end[channel] = value;
    } else {
      end = channel == 0 ? ivec4(value) : ivec4(ivec3(end), value);
    }
  }
  return endpoints;
}

/// From 0 to 64. The first weight of a subset is known to lie in the lower half, and so has one bit less.
int read_weight(Bits& bits, const Mode& mode, bool is_first) {
  const int weight = replicated(int(bits.take(mode.weight_bits - int(is_first))), mode.weight_bits, 6);
  return weight + int(weight > 32);
}

Block decode_block(Bits bits) {
  Block block;
  if (bits.peek(5) == solid_code) {
    bits.take(5);
    block.fill(std::bit_cast<Rgba8>(bits.take(32)));
    return block;
  }
  const auto* mode = std::ranges::find_if(modes, [&](const Mode& one) { return bits.peek(one.code_bits) == one.code; });
  if (mode == modes.end()) damaged("a UASTC block has an unknown mode");
  bits.take(mode->code_bits + mode->hint_bits);
  Pattern pattern = "0000000000000000";
  if (!mode->patterns.empty()) {
    const size_t number = bits.take(int(std::bit_width(mode->patterns.size())));
    if (number >= mode->patterns.size()) damaged("a UASTC block has an unknown pattern");
    pattern = mode->patterns[number];
  }
  const int own_channel = mode->planes == 2 && mode->channels > 2 ? int(bits.take(2)) : 3;
  const std::array<Endpoints, 3> endpoints = read_endpoints(bits, *mode, std::ranges::max(pattern) - '0' + 1);
  std::array<bool, 3> is_met{};
  for (size_t texel = 0; texel < block.size(); ++texel) {
    const size_t subset = pattern[texel] - '0';
    const bool is_first = !std::exchange(is_met[subset], true);
    ivec4 weights(read_weight(bits, *mode, is_first));
    if (mode->planes == 2) weights[own_channel] = read_weight(bits, *mode, is_first);
    // Mixed in 16 bits, of which the top 8 are kept.
    const ivec4 mixed = (endpoints[subset].low * (64 - weights) + endpoints[subset].high * weights) * 257;
    block[texel] = Rgba8((mixed + 32) >> 14);
  }
  return block;
}

constexpr size_t block_bytes = 16;

}  // namespace

size_t uastc_bytes(ivec2 size) { return block_bytes * size_in_blocks(size).x * size_in_blocks(size).y; }

ByteImage decode_uastc(ByteView blocks, ivec2 size) {
  blocks = slice(blocks, 0, uastc_bytes(size));
  ByteImage image(size);
  const ivec2 count = size_in_blocks(size);
  for (ivec2 place(0); place.y < count.y; ++place.y) {
    for (place.x = 0; place.x < count.x; ++place.x, blocks = blocks.subspan(block_bytes)) {
      const Block block = decode_block(Bits(blocks.first(block_bytes)));
      each_texel(image, place, [&](Rgba8& texel, int i) { texel = block[i]; });
    }
  }
  return image;
}

}  // namespace limn::ktx2
