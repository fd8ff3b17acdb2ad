#include "image/ktx2/etc1s.h"

#include "image/ktx2/huffman.h"

namespace limn::ktx2 {
namespace {

struct GlobalHeader {
  uint16_t endpoint_count;
  uint16_t selector_count;
  uint32_t endpoints_length;
  uint32_t selectors_length;
  uint32_t tables_length;
  uint32_t extended_length;
};

struct ImageDescription {
  uint32_t flags;
  uint32_t color_offset;
  uint32_t color_length;
  uint32_t alpha_offset;
  uint32_t alpha_length;
};

/// The four colours that an endpoint stands for, darkest first.
using Palette = std::array<Rgba8, 4>;

Palette palette_of(ivec3 five_bits, uint32_t intensity) {
  constexpr std::array small_steps = {2, 5, 9, 13, 18, 24, 33, 47};
  constexpr std::array large_steps = {8, 17, 29, 42, 60, 80, 106, 183};
  const ivec3 base = five_bits << 3 | five_bits >> 2;
  const auto shifted = [&](int step) { return Rgba8(glm::clamp(base + step, 0, 255), 255); };
  return {shifted(-large_steps[intensity]), shifted(-small_steps[intensity]), shifted(small_steps[intensity]),
          shifted(large_steps[intensity])};
}

std::vector<Palette> read_endpoints(Bits bits, size_t count) {
  const std::array color_codes = {Huffman(bits), Huffman(bits), Huffman(bits)};
  const Huffman intensity_code(bits);
  const bool is_grey = bits.take(1) == 1;
  std::vector<Palette> palettes(count);
  ivec3 color(16);
  uint32_t intensity = 0;
  for (Palette& palette : palettes) {
    intensity = (intensity + intensity_code.decode(bits)) % 8;
    for (int channel = 0; channel < (is_grey ? 1 : 3); ++channel) {
      const Huffman& code = color_codes[size_t(color[channel] > 9) + size_t(color[channel] > 21)];
      color[channel] = (color[channel] + int(code.decode(bits))) % 32;
    }
    palette = palette_of(is_grey ? ivec3(color.r) : color, intensity);
  }
  return palettes;
}

/// Each has two bits for each texel of a block.
std::vector<uint32_t> read_selectors(Bits bits, size_t count) {
  if (bits.take(2) != 0) damaged("it uses a codebook that it does not hold");
  std::vector<uint32_t> selectors(count);
  if (bits.take(1) == 1) {
    std::ranges::generate(selectors, [&] { return bits.take(32); });
    return selectors;
  }
  const Huffman code(bits);
  selectors[0] = bits.take(32);
  for (size_t i = 1; i < count; ++i) {
    selectors[i] = selectors[i - 1];
    for (int row = 0; row < 4; ++row) selectors[i] ^= (code.decode(bits) & 0xff) << 8 * row;
  }
  return selectors;
}

struct SliceCodes {
  explicit SliceCodes(Bits bits)
      : prediction(bits), endpoint_step(bits), selector(bits), selector_run(bits), history_size(bits.take(13)) {}

  Huffman prediction;
  Huffman endpoint_step;
  Huffman selector;
  Huffman selector_run;
  size_t history_size;
};

/// A number in chunks, each followed by a bit that says whether more follow.
size_t read_chunked(Bits& bits, int chunk) {
  size_t value = 0;
  for (int shift = 0; shift < 32; shift += chunk) {
    value |= size_t{bits.take(chunk)} << shift;
    if (bits.take(1) == 0) return value;
  }
  damaged("a run is too long");
}

/// Each block takes the endpoint of a neighbour, or steps from the last one.
class EndpointReader {
 public:
  EndpointReader(const SliceCodes& codes, size_t count, int width)
      : codes_(codes), count_(count), predictions_((width + 1) / 2), above_(width), row_(width) {}

  size_t next(Bits& bits, ivec2 place) {
    if (place.x == 0) std::swap(above_, row_);
    uint32_t& of_square = predictions_[place.x / 2];
    if (place % 2 == ivec2(0)) of_square = next_predictions(bits);
    enum class From { Left, Above, AboveLeft, Step };
    const auto from = From(of_square >> (place.y % 2 * 4 + place.x % 2 * 2) & 3);
    if (from == From::Above) last_ = above_[place.x];
    if (from == From::AboveLeft) last_ = above_[std::max(place.x - 1, 0)];
    if (from == From::Step) last_ = (last_ + codes_.endpoint_step.decode(bits)) % count_;
    return row_[place.x] = last_;
  }

 private:
  /// Two bits for each of two by two blocks.
  uint32_t next_predictions(Bits& bits) {
    constexpr uint32_t run_symbol = 256;
    if (repeats_ > 0) {
      --repeats_;
    } else if (const uint32_t symbol = codes_.prediction.decode(bits); symbol == run_symbol) {
      repeats_ = read_chunked(bits, 4) + 2;
    } else {
      last_predictions_ = symbol;
    }
    return last_predictions_;
  }

  const SliceCodes& codes_;
  size_t count_;
  std::vector<uint32_t> predictions_;
  std::vector<size_t> above_;
  std::vector<size_t> row_;
  size_t last_ = 0;
  uint32_t last_predictions_ = 0;
  size_t repeats_ = 0;
};

/// Each block names its selector, or a place in a list in which those used lately drift to the front.
class SelectorReader {
 public:
  SelectorReader(const SliceCodes& codes, size_t count)
      : codes_(codes), count_(count), history_(codes.history_size), next_slot_(history_.size() / 2) {}

  size_t next(Bits& bits) {
    if (repeats_ > 0) {
      --repeats_;
      return recall(0);
    }
    const size_t symbol = codes_.selector.decode(bits);
    if (symbol < count_) return remember(symbol);
    if (symbol != count_ + history_.size()) return recall(symbol - count_);
    constexpr uint32_t long_run = 63;
    const uint32_t run = codes_.selector_run.decode(bits);
    repeats_ = (run == long_run ? read_chunked(bits, 7) : run) + 2;
    return recall(0);
  }

 private:
  size_t remember(size_t selector) {
    if (history_.empty()) return selector;
    history_[next_slot_++] = selector;
    if (next_slot_ == history_.size()) next_slot_ /= 2;
    return selector;
  }

  size_t recall(size_t slot) {
    if (slot >= history_.size()) damaged("a block has no selector");
    std::swap(history_[slot], history_[slot / 2]);
    return history_[slot / 2];
  }

  const SliceCodes& codes_;
  size_t count_;
  std::vector<size_t> history_;
  size_t next_slot_;
  size_t repeats_ = 0;
};

}  // namespace

ByteImage decode_etc1s(const Etc1sLevel& source, ivec2 size) {
  const auto header = record_at<GlobalHeader>(source.global_data, 0);
  if (header.endpoint_count == 0 || header.selector_count == 0) damaged("a codebook is empty");
  const auto description =
      record_at<ImageDescription>(source.global_data, sizeof header + source.level * sizeof(ImageDescription));
  uint64_t offset = sizeof header + source.levels * sizeof(ImageDescription);
  const auto next_section = [&](uint32_t length) {
    return Bits(slice(source.global_data, std::exchange(offset, offset + length), length));
  };
  const std::vector<Palette> palettes = read_endpoints(next_section(header.endpoints_length), header.endpoint_count);
  const std::vector<uint32_t> selectors = read_selectors(next_section(header.selectors_length), header.selector_count);
  const SliceCodes codes(next_section(header.tables_length));

  ByteImage image(size);
  const ivec2 blocks = size_in_blocks(size);
  const auto decode_slice = [&](ByteView data, const auto& store) {
    Bits bits(data);
    EndpointReader endpoint_reader(codes, palettes.size(), blocks.x);
    SelectorReader selector_reader(codes, selectors.size());
    for (ivec2 place(0); place.y < blocks.y; ++place.y) {
      for (place.x = 0; place.x < blocks.x; ++place.x) {
        const Palette& palette = palettes[endpoint_reader.next(bits, place)];
        const uint32_t selector = selectors[selector_reader.next(bits)];
        each_texel(image, place, [&](Rgba8& texel, int i) { store(texel, palette[selector >> 2 * i & 3]); });
      }
    }
  };
  decode_slice(slice(source.slices, description.color_offset, description.color_length),
               [](Rgba8& texel, Rgba8 color) { texel = color; });
  if (description.alpha_length > 0) {
    decode_slice(slice(source.slices, description.alpha_offset, description.alpha_length),
                 [](Rgba8& texel, Rgba8 grey) { texel.a = grey.g; });
  }
  return image;
}

}  // namespace limn::ktx2
