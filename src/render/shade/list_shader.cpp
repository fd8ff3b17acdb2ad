#include "render/shade/list_shader.h"

#include "base/stopwatch.h"

namespace limn {
namespace {

constexpr uint32_t skipped = ~0U;

}  // namespace

Defines ListShader::defines(const Gpu& gpu) { return Defines().add("LIST_WIDTH", gpu.profile.list_width); }

void ListShader::run(const Gpu& gpu, const DrawList& list, std::span<const Fragment> fragments, const UseBatch& use,
                     std::span<std::vector<vec4>> results, const std::function<bool(const Fragment&)>& chosen) {
  const Stopwatch stopwatch("shade");
  const size_t list_width = gpu.profile.list_width;
  const size_t most_rows = gpu.profile.list_rows;
  for (std::vector<vec4>& result : results) result.resize(std::max(result.size(), fragments.size() + list_width));
  // Each batch may waste up to a row.
  const size_t batches = list.drawables().batches().size() + 1;
  const size_t part = batches < most_rows / 2 ? (most_rows - batches) * list_width : size_t{4} * most_rows;
  for (size_t first = 0; first < fragments.size(); first += part) {
    run_part(gpu.profile, list, fragments.subspan(first, std::min(part, fragments.size() - first)), first, use, results,
             chosen);
  }
}

void ListShader::run_part(const DeviceProfile& profile, const DrawList& list, std::span<const Fragment> fragments,
                          size_t first, const UseBatch& use, std::span<std::vector<vec4>> results,
                          const std::function<bool(const Fragment&)>& chosen) {
  const uint32_t list_width = profile.list_width;
  const uint32_t most_rows = profile.list_rows;
  const auto rows_for = [&](uint32_t count) { return (count + list_width - 1) / list_width; };
  const std::span<const Draw> draws = list.draws();
  const auto background = uint32_t(list.drawables().batches().size());
  std::vector<uint32_t> counts(background + 1);
  slots_.resize(fragments.size());
  const bool all_alike =
      background == 1 && !chosen && std::ranges::count(fragments, draws.size(), &Fragment::draw) == 0;
  if (all_alike) counts[0] = uint32_t(fragments.size());
  for (size_t i = 0; !all_alike && i < fragments.size(); ++i) {
    const uint32_t batch = fragments[i].draw < draws.size() ? draws[fragments[i].draw].batch : background;
    slots_[i] = !chosen || chosen(fragments[i]) ? batch : skipped;
    if (slots_[i] != skipped) ++counts[batch];
  }
  std::vector<uint32_t> next(counts.size());
  uint32_t rows = 0;
  for (size_t batch = 0; batch < counts.size(); ++batch)
    next[batch] = std::exchange(rows, rows + rows_for(counts[batch])) * list_width;
  if (rows == 0) return;

  // With one batch the list is in order already.
  const bool in_order = !chosen && std::ranges::count(counts, fragments.size()) == 1;
  if (!in_order) {
    packed_.resize(size_t(rows) * list_width);
    for (size_t i = 0; i < fragments.size(); ++i) {
      if (slots_[i] != skipped) packed_[slots_[i] = next[slots_[i]]++] = fragments[i];
    }
  }
  const std::span<const Fragment> ordered = in_order ? fragments : packed_;
  if (table_.bytes() < ordered.size_bytes())
    table_.assign(nullptr, size_t(std::max(rows, most_rows)) * list_width * sizeof(Fragment));
  table_.update(0, ordered.data(), ordered.size_bytes());

  target_.use({list_width, std::max(rows, most_rows)}, std::vector<GLenum>(results.size(), GL_RGBA32F));
  for (uint32_t batch = 0, row = 0; batch < counts.size(); row += rows_for(counts[batch++])) {
    if (counts[batch] == 0) continue;
    const gl::Program& program = use(batch);
    program.bind("u_fragments", table_);
    program.set_int("u_lastFragment", int(row * list_width + counts[batch] - 1));
    gl::set_viewport({{0, row}, {list_width, row + rows_for(counts[batch])}});
    draw_fullscreen();
  }
  const Rect used{ivec2(0), {list_width, rows}};
  for (size_t output = 0; output < results.size(); ++output) {
    vec4* out = &results[output][first];
    if (!in_order) shaded_.resize(used.area());
    target_.read(output, used, in_order ? out : shaded_.data());
    for (size_t i = 0; !in_order && i < fragments.size(); ++i) {
      if (slots_[i] != skipped) out[i] = shaded_[slots_[i]];
    }
  }
}

void bind_geometry(const Gpu& gpu, const gl::Program& program, const DrawList& list, const Instance& example) {
  gpu.meshes.bind(program);
  list.bind(program);
  program.set("u_eye", vec3(list.origin()));
  program.set("u_meshCentre", gpu.meshes.slot(*example.mesh).centre);
}

void bind_rays(const gl::Program& program, const Frustum& frustum) {
  program.set("u_rayOrigins", frustum.ray_origins());
  program.set("u_rayDirections", frustum.ray_directions());
}

}  // namespace limn
