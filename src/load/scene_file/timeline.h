#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <vector>

namespace limn::scene_file {

struct Instant {
  int frame = 0;  // decides random draws
  double time = 0;
};

/// The channels of a scene file. Each writes one value of the loaded scene: from keyframes, from a random range, or
/// from values that earlier channels wrote. What never changes has no channel. So a value that a channel may read or
/// write must not move: it is part of the scene, or is made with `keep`.
class Timeline {
 public:
  using Update = std::function<void(const Instant&)>;

  /// A point in the loading.
  struct Mark {
    size_t channels = 0;
    size_t kept = 0;
  };

  /// The instant that the values are of.
  [[nodiscard]] const Instant& now() const { return now_; }
  [[nodiscard]] Mark mark() const { return {channels_.size(), kept_.size()}; }
  [[nodiscard]] bool has_channels_since(const Mark& start) const { return channels_.size() > start.channels; }
  template <class Value>
  [[nodiscard]] bool changes(const Value& value) const {
    return writers_.lower_bound(&value) != writers_.lower_bound(&value + 1);
  }

  template <class Value>
  Value& keep(Value value) {
    const auto kept = std::make_shared<Value>(std::move(value));
    kept_.push_back(kept);
    return *kept;
  }
  /// Frees what has been kept since `start`, unless a channel may need it.
  void release_since(const Mark& start);

  /// Runs `update` now, and again for each instant. It writes `target`, and must not depend on what that held before.
  template <class Value>
  void add(const Value& target, Update update) {
    update(now_);
    writers_.emplace(&target, channels_.size());
    channels_.push_back(std::move(update));
  }
  /// Runs `work` now, and makes it a channel if `is_changing`.
  template <class Value, class Work>
  void derive(const Value& target, bool is_changing, Work work) {
    if (!is_changing) return work();
    add(target, [work = std::move(work)](const Instant&) { work(); });
  }
  template <class Value>
  void copy(Value& target, const Value& source) {
    derive(target, changes(source), [&target, &source] { target = source; });
  }
  /// Drops the channels that write any part of `value`, which a later file replaces.
  template <class Value>
  void cancel(const Value& value) {
    cancel(&value, &value + 1);
  }
  void cancel(const void* begin, const void* end);
  template <class Value>
  void replace(Value& value, std::type_identity_t<Value> fixed) {
    cancel(value);
    value = std::move(fixed);
  }

  /// Brings all values to that instant.
  void play(const Instant& instant) { play(instant, {}, mark()); }
  /// The same for the channels between two marks.
  void play(Instant instant, const Mark& from, const Mark& to);

 private:
  Instant now_;
  std::vector<Update> channels_;                // a cancelled one is empty
  std::multimap<const void*, size_t> writers_;  // the channels, by their targets
  std::vector<std::shared_ptr<void>> kept_;
};

}  // namespace limn::scene_file
