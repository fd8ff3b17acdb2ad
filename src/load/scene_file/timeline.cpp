#include "load/scene_file/timeline.h"

namespace limn::scene_file {

void Timeline::release_since(const Mark& start) {
  if (!has_channels_since(start)) kept_.resize(start.kept);
}

void Timeline::cancel(const void* begin, const void* end) {
  const auto last = writers_.lower_bound(end);
  for (auto writer = writers_.lower_bound(begin); writer != last; writer = writers_.erase(writer))
    channels_[writer->second] = nullptr;
}

void Timeline::play(Instant instant, const Mark& from, const Mark& to) {
  now_ = instant;
  for (size_t index = from.channels; index < to.channels; ++index) {
    if (channels_[index]) channels_[index](instant);
  }
}

}  // namespace limn::scene_file
