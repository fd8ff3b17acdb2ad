#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace limn {

/// Picks an index in proportion to its weight, in constant time on average, and keeps the order of its random numbers.
class Distribution {
 public:
  Distribution() = default;
  explicit Distribution(std::span<const float> weights) : ends_(weights.size()), starts_(weights.size()) {
    for (const float weight : weights) total_ += weight;
    double sum = 0;
    for (size_t i = 0; i < weights.size() && total_ > 0; ++i) ends_[i] = float((sum += weights[i]) / total_);
    uint32_t index = 0;
    for (size_t step = 0; step < starts_.size() && total_ > 0; ++step) {
      while (ends_[index] <= float(double(step) / double(starts_.size()))) ++index;
      starts_[step] = index;
    }
  }

  [[nodiscard]] double total() const { return total_; }
  [[nodiscard]] float chance(size_t index) const { return ends_[index] - (index == 0 ? 0 : ends_[index - 1]); }
  /// The total must be above 0. `random`, which is below 1, is made uniform again.
  uint32_t pick(float& random) const {
    uint32_t index = starts_[size_t(double(random) * double(starts_.size()))];
    while (ends_[index] <= random) ++index;
    random = std::clamp(1 - (ends_[index] - random) / chance(index), 0.0F, 0x1.fffffep-1F);
    return index;
  }

 private:
  double total_ = 0;
  std::vector<float> ends_;
  std::vector<uint32_t> starts_;  // the index at each of so many equal steps
};

}  // namespace limn
