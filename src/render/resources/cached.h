#pragma once

#include <cstdint>
#include <optional>

#include "render/resources/gpu.h"

namespace limn {

/// Stands for a large, immutable value among a pass's inputs. Values with the same serial are equal, so the copy that a
/// cache keeps is only compared, and need not keep its value alive.
template <class Value>
class Versioned {
 public:
  explicit Versioned(const Value& value) : value_(&value), serial_(value.serial) {}

  const Value& operator*() const { return *value_; }
  const Value* operator->() const { return value_; }
  bool operator==(const Versioned& other) const { return serial_ == other.serial_; }

 private:
  const Value* value_;
  uint64_t serial_;
};

/// The result of a pass, which runs again only when its inputs change. The pass is a plain function of those inputs, so
/// it cannot read anything that is not compared. It is given the last result, whose memory it may use again.
template <class Inputs, class Result, void (*pass)(Gpu&, const Inputs&, Result&)>
class Cached {
 public:
  const Result& get(Gpu& gpu, Inputs inputs) {
    if (inputs_ != inputs) {
      inputs_.reset();
      pass(gpu, inputs, result_);
      inputs_ = std::move(inputs);
    }
    return result_;
  }

 private:
  std::optional<Inputs> inputs_;
  Result result_;
};

}  // namespace limn
