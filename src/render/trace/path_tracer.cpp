#include "render/trace/path_tracer.h"

#include <atomic>

#include "base/stopwatch.h"
#include "render/shading.h"

namespace limn {
namespace {

constexpr int block_side = 4;  // a block's pixels decide together whether to take more samples
constexpr int margin = (Denoiser::reach + block_side - 1) / block_side * block_side;

int sample_count(const Shot& shot) {
  return shot.scene->output.samples.value_or(shot.view.aperture > 0 || shot.shutter > 0 ? 64 : 16);
}

Rect in_whole_blocks(const Rect& rect, ivec2 size) {
  const Rect clipped = rect.clipped({ivec2(0), size});
  return {clipped.low / block_side * block_side,
          glm::min((clipped.high + block_side - 1) / block_side * block_side, size)};
}

/// Where the camera is not fitted to the shadow, nothing is gained by ending it early.
GroundPatch traced_patch(const Shot& shot, const GroundPatch& patch) {
  const double more = shot.is_fitted ? 0 : 4 * patch.reach;
  return {patch.height, patch.low - more, patch.high + more, patch.reach + more};
}

/// Outside it, only a background that needs no rays is seen.
Rect region_to_trace(const Frame& frame, const View& view) {
  const Shot& shot = frame.shot;
  if (rays_show_background(*shot.scene) || view.aperture > 0 || shot.shutter > 0) return view.whole();
  Rect covered = frame.drawables.covered(view);
  if (shot.ground) {
    const GroundPatch patch = traced_patch(shot, *shot.ground);
    covered = covered.joined(
        screen_rect(view, {{patch.low.x, patch.height, patch.low.y}, {patch.high.x, patch.height, patch.high.y}}));
  }
  return covered.empty() ? covered : in_whole_blocks(covered.grown(2), view.size);
}

}  // namespace

void PathTracer::trace(const Frame& frame, const std::vector<Rect>& blocks, const std::vector<CameraSample>& cameras) {
  std::optional<GroundCatcher> ground;
  if (frame.shot.ground) ground.emplace(scene_, traced_patch(frame.shot, *frame.shot.ground));
  const Biases biases(sample_count(frame.shot), Film(*frame.shot.scene).exposure);
  std::vector<Paths> lanes(size_t(frame.team.size()) * 4, Paths(scene_, ground ? &*ground : nullptr, biases));
  const size_t batches = scene_.list().drawables().batches().size();
  // A wave costs something for each batch, but a small one stays in the cache.
  const size_t lane_size = std::min<size_t>(2048 + 512 * batches / frame.team.size(), 200'000 / lanes.size());
  std::vector<std::vector<uint32_t>> slots(lanes.size());
  // All samples of a pixel start together in one lane, so their light is always added in the same order.
  std::atomic<size_t> next_block = 0;
  const auto refill = [&](Paths& lane) {
    while (lane.size() < lane_size) {
      const size_t index = next_block++;
      if (index >= blocks.size()) return;
      for (ivec2 pixel = blocks[index].low; pixel.y < blocks[index].high.y; ++pixel.y) {
        for (pixel.x = blocks[index].low.x; pixel.x < blocks[index].high.x; ++pixel.x) {
          for (const CameraSample& camera : cameras) lane.start(pixel, camera, tally_at(pixel));
        }
      }
    }
  };
  while (true) {
    {
      const Stopwatch stopwatch("trace");
      frame.team.run(lanes.size(), [&](size_t lane) {
        lanes[lane].resume(shader_);
        refill(lanes[lane]);
        slots[lane].assign(batches, 0);
        lanes[lane].count(slots[lane]);
      });
    }
    std::vector<uint32_t> counts(batches);
    size_t total = 0;
    for (std::vector<uint32_t>& lane : slots) {
      for (size_t batch = 0; batch < batches; ++batch) {
        total += lane[batch];
        counts[batch] += std::exchange(lane[batch], counts[batch]);
      }
    }
    if (total == 0) return;
    const Stopwatch stopwatch("ask");
    const std::vector<uint32_t> firsts = shader_.begin(counts);
    frame.team.run(lanes.size(), [&](size_t lane) {
      std::ranges::transform(slots[lane], firsts, slots[lane].begin(), std::plus<>());
      lanes[lane].ask(shader_, slots[lane]);
    });
    shader_.run(frame.gpu, scene_.list());
  }
}

void PathTracer::run_round(const Frame& frame, const std::vector<Rect>& blocks, int round, int count) {
  // The samples filter textures themselves, so each reads them sharper.
  const float footprint = std::max(1 / std::sqrt(float(sample_count(frame.shot))), 0.35F);
  constexpr size_t most_at_once = 256;
  std::vector<CameraSample> cameras;
  for (int index = 0; index < count; ++index) {
    const Sample sample{index, count, round};
    const double offset = (sample.in_square(Sample::Use::Shutter).x - 0.5) * frame.shot.shutter;
    const Shot shot = offset == 0 ? frame.shot : frame.shots(offset);
    const View view = shot.view.resized(view_.size);
    std::unique_ptr<Drawables> moved;
    if (geometry_moves_) {
      moved = frame.staging.stage(frame.gpu, shot);
      scene_.update(frame.gpu, shader_, *moved, view);
    }
    cameras.push_back(camera_sample(view, sample, scene_.list().origin(), footprint));
    if (moved || cameras.size() == most_at_once || index == count - 1) trace(frame, blocks, std::exchange(cameras, {}));
  }
}

void PathTracer::sample_rows(const Frame& frame, const Rect& rows) {
  std::vector<Rect> blocks;
  for (ivec2 corner = rows.low; corner.y < rows.high.y; corner.y += block_side) {
    for (corner.x = rows.low.x; corner.x < rows.high.x; corner.x += block_side) {
      blocks.push_back(Rect{corner, corner + block_side}.clipped(rows));
    }
  }
  const int asked = sample_count(frame.shot);
  const auto even = [](int count) { return (count + 1) / 2 * 2; };
  if (asked == 1) return run_round(frame, blocks, 0, 1);
  // Each sample of moving geometry needs a tree of its own, which is too dear for a few noisy pixels.
  if (geometry_moves_) return run_round(frame, blocks, 0, even(asked));

  const float exposure = Film(*frame.shot.scene).exposure;
  // Doubling a block's samples halves its squared error and doubles its work, so samples go where they gain the most.
  // In a large picture, the filter has more pixels for each feature.
  const ivec2 size = frame.shot.scene->output.size;
  const float roominess = std::clamp(std::sqrt(float(size.x) * float(size.y)) / 550, 1.0F, 1.8F);
  const float worthwhile = 3.5e-3F * roominess / square(float(asked));
  const auto is_settled = [&](const Rect& block) {
    float gain = 0;
    for (int y = block.low.y; y < block.high.y; ++y) {
      for (int x = block.low.x; x < block.high.x; ++x) {
        const Tally& tally = tally_at({x, y});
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
    run_round(frame, blocks, round, count);
    taken += count;
    std::erase_if(blocks, is_settled);
  }
}

void PathTracer::develop_rows(const Frame& frame, const Rect& rows, const Rect& rect, Image<Mix>& image) {
  // Who asks for more samples wants detail, which the filter would take for noise.
  const float strictness = std::clamp(std::sqrt(float(sample_count(frame.shot)) / 16), 1.0F, 4.0F);
  Image<vec3> light(tallies_.size, vec3(0));
  Image<vec3> shade(tallies_.size, vec3(0));
  for (const Signal signal :
       {Signal::BodyDirect, Signal::BodyIndirect, Signal::TopDirect, Signal::TopIndirect, Signal::Faint}) {
    denoiser_.add_filtered(tallies_, signal, strictness, frame.team, light);
  }
  denoiser_.add_filtered(tallies_, Signal::Shade, strictness, frame.team, shade);
  const bool shows_sky = rays_show_background(*frame.shot.scene);
  for (int y = rows.low.y; y < rows.high.y; ++y) {
    for (int x = rows.low.x; x < rows.high.x; ++x) {
      const ivec2 at = ivec2(x, y) - window_.low;
      const Tally& tally = tallies_.at(at.x, at.y);
      const auto samples = float(tally.samples);
      const vec3 open = tally.open.total / samples;
      Mix& mix = image.at(x - rect.low.x, y - rect.low.y);
      mix = {light.at(at.x, at.y) + tally[Signal::Sharp].total / samples, tally.lit_share / samples,
             tally.plain.total / samples, glm::clamp(open - shade.at(at.x, at.y), vec3(0), open)};
      if (!shows_sky) continue;
      mix.lit += mix.open * tally.sky / glm::max(tally.open.total, 1e-20F);
      mix.lit_share += largest(open);
      mix.open = vec3(0);
    }
  }
}

void PathTracer::add_background(const Frame& frame, const Rect& rect, Image<Mix>& image) {
  const Scene& scene = *frame.shot.scene;
  const Frustum frustum(view_, rect, {0.5, 1});
  Fragments fragments;
  for (int y = 0; y < image.size.y; ++y) {
    for (int x = 0; x < image.size.x; ++x) {
      if (image.at(x, y).open == vec3(0)) continue;
      fragments.push_back(
          {uint16_t(4 * x + 2), uint16_t(4 * y + 2), uint32_t(scene_.list().draws().size()), 1, 0, 0, 0, 0});
    }
  }
  std::vector<vec4> colors;
  const auto use = [&](uint32_t) -> auto& { return use_background(frame.gpu, scene, frustum, false); };
  background_shader_.run(scene_.list(), fragments, use, {&colors, 1});
  const bool is_sky = scene.background.kind == BackgroundKind::Environment;
  for (size_t i = 0; i < fragments.size(); ++i) {
    Mix& mix = image.at(fragments[i].column(), fragments[i].row());
    const vec3 shown = mix.open * colors[i].a;
    (is_sky ? mix.lit : mix.plain) += shown * vec3(colors[i]);
    if (is_sky) mix.lit_share += largest(shown);
    mix.open -= shown;
  }
}

Image<Mix> PathTracer::render(const Frame& frame, const View& view, const Rect& rect) {
  view_ = view;
  geometry_moves_ = frame.shot.shutter > 0 && frame.shots(frame.shot.shutter / 2).world != frame.shot.world;
  if (!geometry_moves_) scene_.update(frame.gpu, shader_, frame.drawables, view);
  Image<Mix> image(rect.size(), Mix{.open = vec3(1)});
  const Rect region = region_to_trace(frame, view);
  const Rect wanted = rect.clipped(region);
  const Rect needed = in_whole_blocks(wanted.grown(margin), view_.size).clipped(region);
  constexpr int window_pixels = 260'000;
  const int window_rows = std::max(window_pixels / std::max(needed.size().x, 1) / block_side * block_side, 3 * margin);
  window_ = {needed.low, {needed.high.x, needed.low.y}};
  tallies_.pixels.clear();
  if (!wanted.empty()) tallies_.pixels.reserve(std::min(needed.area(), size_t(window_rows) * needed.size().x));
  for (int done = wanted.low.y; !wanted.empty() && done < wanted.high.y;) {
    // The band keeps the rows that the filter still needs.
    const int top = std::max(done - margin, needed.low.y) / block_side * block_side;
    tallies_.pixels.erase(tallies_.pixels.begin(),
                          tallies_.pixels.begin() + ptrdiff_t{top - window_.low.y} * needed.size().x);
    const int sampled = window_.high.y;
    window_ = {{needed.low.x, top}, {needed.high.x, std::min(top + window_rows, needed.high.y)}};
    tallies_.size = window_.size();
    tallies_.pixels.resize(window_.area());
    sample_rows(frame, {{needed.low.x, sampled}, window_.high});
    const int end = window_.high.y == needed.high.y ? wanted.high.y : std::min(window_.high.y - margin, wanted.high.y);
    develop_rows(frame, {{wanted.low.x, std::exchange(done, end)}, {wanted.high.x, end}}, rect, image);
  }
  if (has_shaded_background(*frame.shot.scene) && !rays_show_background(*frame.shot.scene)) {
    if (geometry_moves_) scene_.update(frame.gpu, shader_, frame.drawables, view);
    add_background(frame, rect, image);
  }
  drew_ |= std::ranges::any_of(image.pixels,
                               [](const Mix& mix) { return mix.open != vec3(1) || mix.lit + mix.plain != vec3(0); });
  return image;
}

}  // namespace limn
