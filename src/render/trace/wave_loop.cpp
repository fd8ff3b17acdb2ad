#include "render/trace/wave_loop.h"

#include <atomic>

#include "base/stopwatch.h"
#include "render/film/film.h"

namespace limn {

int sample_count(const Shot& shot) {
  return shot.scene->output.samples.value_or(shot.view.aperture > 0 || shot.shutter > 0 ? 64 : 16);
}

WaveLoop::WaveLoop(const Frame& frame, const TracedScene& scene, WaveShader& shader, Team& team)
    : scene_(scene),
      shader_(shader),
      team_(team),
      ground_(frame.shot.ground ? std::optional(GroundCatcher(scene, traced_patch(frame.shot))) : std::nullopt),
      biases_(sample_count(frame.shot), Film(*frame.shot.scene).exposure),
      lanes_(size_t(team.size()) * 4, Paths(scene, ground_ ? &*ground_ : nullptr, biases_)),
      slots_(lanes_.size()) {}

bool WaveLoop::shade_wave() {
  std::vector<uint32_t> counts(slots_[0].size());
  size_t total = 0;
  for (std::vector<uint32_t>& lane : slots_) {
    for (size_t batch = 0; batch < counts.size(); ++batch) {
      total += lane[batch];
      counts[batch] += std::exchange(lane[batch], counts[batch]);
    }
  }
  if (total == 0) return false;
  const Stopwatch stopwatch("ask");
  const std::vector<uint32_t> firsts = shader_.begin(counts);
  team_.run(lanes_.size(), [&](size_t lane) {
    std::ranges::transform(slots_[lane], firsts, slots_[lane].begin(), std::plus<>());
    lanes_[lane].ask(shader_, slots_[lane]);
  });
  shader_.run(scene_.list());
  return true;
}

void WaveLoop::run(std::span<const Rect> blocks, std::span<const CameraSample> cameras, TallyWindow& window) {
  const size_t batches = scene_.list().drawables().batches().size();
  // A wave costs something for each batch, but a small one stays in the cache.
  const size_t lane_size = std::min<size_t>(2048 + 512 * batches / team_.size(), 200'000 / lanes_.size());
  // All samples of a pixel start together in one lane, so their light is always added in the same order.
  std::atomic<size_t> next_block = 0;
  const auto refill = [&](Paths& lane) {
    while (lane.size() < lane_size) {
      const size_t index = next_block++;
      if (index >= blocks.size()) return;
      for (ivec2 pixel = blocks[index].low; pixel.y < blocks[index].high.y; ++pixel.y) {
        for (pixel.x = blocks[index].low.x; pixel.x < blocks[index].high.x; ++pixel.x) {
          for (const CameraSample& camera : cameras) lane.start(pixel, camera, window.at(pixel));
        }
      }
    }
  };
  do {
    const Stopwatch stopwatch("trace");
    team_.run(lanes_.size(), [&](size_t lane) {
      lanes_[lane].resume(shader_);
      refill(lanes_[lane]);
      slots_[lane].assign(batches, 0);
      lanes_[lane].count(slots_[lane]);
    });
  } while (shade_wave());
}

}  // namespace limn
