#include "render/trace/adaptive_sampler.h"

#include "render/film/film.h"

namespace limn {

bool geometry_moves(const Frame& frame) {
  return frame.shot.shutter > 0 && frame.shots(frame.shot.shutter / 2).world != frame.shot.world;
}

float roominess(const Scene& scene) {
  const vec2 size = scene.output.size;
  return std::clamp(std::sqrt(size.x * size.y) / 550, 1.0F, 1.8F);
}

AdaptiveSampler::AdaptiveSampler(Gpu& gpu, const Frame& frame, ivec2 size, TracedScene& scene, WaveShader& shader,
                                 Team& team)
    : gpu_(gpu), frame_(frame), size_(size), scene_(scene), shader_(shader), team_(team) {
  if (!geometry_moves(frame)) loop_.emplace(frame, scene, shader, team);
}

void AdaptiveSampler::run_round(std::span<const Rect> blocks, int round, int count, TallyWindow& window) {
  // The samples filter textures themselves, so each reads them sharper.
  const float footprint = std::max(1 / std::sqrt(float(sample_count(frame_.shot))), 0.35F);
  constexpr size_t most_at_once = 256;
  std::vector<CameraSample> cameras;
  for (int index = 0; index < count; ++index) {
    const Sample sample{index, count, round};
    const double offset = (sample.in_square(Sample::Use::Shutter).x - 0.5) * frame_.shot.shutter;
    const Shot shot = offset == 0 ? frame_.shot : frame_.shots(offset);
    const View view = shot.view.resized(size_);
    if (loop_) {
      cameras.push_back(camera_sample(view, sample, scene_.list().origin(), footprint));
      if (cameras.size() == most_at_once || index == count - 1) loop_->run(blocks, std::exchange(cameras, {}), window);
      continue;
    }
    const std::shared_ptr<const Drawables> moved = staging_.stage(gpu_, shot);
    scene_.update(shot, *moved);
    const CameraSample camera = camera_sample(view, sample, scene_.list().origin(), footprint);
    WaveLoop(frame_, scene_, shader_, team_).run(blocks, {&camera, 1}, window);
  }
}

void AdaptiveSampler::sample(const Rect& rows, TallyWindow& window) {
  std::vector<Rect> blocks;
  for (ivec2 corner = rows.low; corner.y < rows.high.y; corner.y += block_side) {
    for (corner.x = rows.low.x; corner.x < rows.high.x; corner.x += block_side) {
      blocks.push_back(Rect{corner, corner + block_side}.clipped(rows));
    }
  }
  const int asked = sample_count(frame_.shot);
  const auto even = [](int count) { return (count + 1) / 2 * 2; };
  if (asked == 1) return run_round(blocks, 0, 1, window);
  // Each sample of moving geometry needs a tree of its own, which is too dear for a few noisy pixels.
  if (!loop_) return run_round(blocks, 0, even(asked), window);

  const float exposure = Film(*frame_.shot.scene).exposure;
  // Doubling a block's samples halves its squared error and doubles its work, so samples go where they gain the most.
  const float worthwhile = 3.5e-3F * roominess(*frame_.shot.scene) / square(float(asked));
  const auto is_settled = [&](const Rect& block) {
    float gain = 0;
    for (int y = block.low.y; y < block.high.y; ++y) {
      for (int x = block.low.x; x < block.high.x; ++x) {
        const Tally& tally = window.at({x, y});
        // Very few samples can miss rare light altogether, and then seem better than they are.
        const auto work = float(tally.samples + tally.surfaces);
        gain += squared_error(tally, exposure) - worthwhile * work * square(std::min(work / 16, 1.0F));
      }
    }
    return gain <= 0;
  };
  const int most = std::max(asked, std::min(8 * asked, 2048));
  for (int round = 0, taken = 0; taken < most && !blocks.empty(); ++round) {
    const int count = round == 0 ? even(std::max(asked / 4, 1)) : taken;
    run_round(blocks, round, count, window);
    taken += count;
    std::erase_if(blocks, is_settled);
  }
}

}  // namespace limn
