#pragma once

#include "image/ktx2/blocks.h"

namespace limn::ktx2 {

/// A canonical Huffman code, as BasisLZ stores one.
class Huffman {
 public:
  /// Reads the code itself.
  explicit Huffman(Bits& bits);

  uint32_t decode(Bits& bits) const {
    const Entry entry = table_[bits.peek(longest_)];
    if (entry.length == 0) damaged("a Huffman code has no meaning");
    bits.take(entry.length);
    return entry.symbol;
  }

 private:
  struct Entry {
    uint16_t symbol = 0;
    uint8_t length = 0;
  };

  explicit Huffman(const std::vector<uint8_t>& lengths);
  static std::vector<uint8_t> read_lengths(Bits& bits);

  int longest_ = 0;
  std::vector<Entry> table_;  // by the next `longest_` bits
};

}  // namespace limn::ktx2
