#include "image/srgb.h"

namespace limn {

float srgb_to_linear(float encoded) {
  return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

float linear_to_srgb(float linear) {
  return linear <= 0.0031308F ? linear * 12.92F : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

const SrgbTables& srgb_tables() {
  static const SrgbTables tables = [] {
    SrgbTables made{};
    int next = 0;
    for (int byte = 0; byte < 256; ++byte) {
      made.linear[byte] = uint16_t(std::lround(srgb_to_linear(float(byte) / 255) * SrgbTables::one));
      const float end = srgb_to_linear((float(byte) + 0.5F) / 255) * SrgbTables::one;
      for (; next <= SrgbTables::one && float(next) < end; ++next) made.encoded[next] = uint8_t(byte);
    }
    return made;
  }();
  return tables;
}

}  // namespace limn
