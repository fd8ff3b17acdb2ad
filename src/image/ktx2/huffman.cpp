#include "image/ktx2/huffman.h"

namespace limn::ktx2 {

Huffman::Huffman(Bits& bits) : Huffman(read_lengths(bits)) {}

Huffman::Huffman(const std::vector<uint8_t>& lengths)
    : longest_(lengths.empty() ? 0 : std::ranges::max(lengths)), table_(size_t{1} << longest_) {
  uint32_t code = 0;
  for (int length = 1; length <= longest_; ++length, code *= 2) {
    for (size_t symbol = 0; symbol < lengths.size(); ++symbol) {
      if (lengths[symbol] != length) continue;
      if (code >> length != 0) damaged("a Huffman table has too many codes");
      size_t reversed = 0;  // a code's highest bit comes first
      for (int bit = 0; bit < length; ++bit) reversed |= size_t{code >> bit & 1} << (length - 1 - bit);
      for (size_t slot = reversed; slot < table_.size(); slot += size_t{1} << length)
        table_[slot] = {.symbol = uint16_t(symbol), .length = uint8_t(length)};
      ++code;
    }
  }
}

std::vector<uint8_t> Huffman::read_lengths(Bits& bits) {
  const size_t symbols = bits.take(14);
  if (symbols == 0) return {};
  constexpr std::array order = {17, 18, 19, 20, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15, 16};
  const size_t listed = bits.take(5);
  if (listed > order.size()) damaged("a Huffman table has too many codes");
  std::vector<uint8_t> lengths_of_lengths(order.size());
  for (size_t i = 0; i < listed; ++i) lengths_of_lengths[order[i]] = uint8_t(bits.take(3));
  const Huffman code_of_lengths(lengths_of_lengths);

  struct Run {
    int count_bits;
    uint32_t least;
    bool repeats;  // the last length, and otherwise zero
  };
  constexpr uint32_t first_run = 17;
  constexpr std::array<Run, 4> runs = {{{3, 3, false}, {7, 11, false}, {2, 3, true}, {7, 7, true}}};
  std::vector<uint8_t> lengths;
  while (lengths.size() < symbols) {
    const uint32_t symbol = code_of_lengths.decode(bits);
    if (symbol < first_run) {
      lengths.push_back(uint8_t(symbol));
      continue;
    }
    const Run& run = runs[symbol - first_run];
    const uint8_t length = run.repeats && !lengths.empty() ? lengths.back() : 0;
    lengths.insert(lengths.end(), bits.take(run.count_bits) + run.least, length);
  }
  if (lengths.size() > symbols) damaged("a Huffman table has too many codes");
  return lengths;
}

}  // namespace limn::ktx2
