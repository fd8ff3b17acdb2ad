#include "render/trace/wave_shader.h"

#include "base/stopwatch.h"
#include "render/resources/materials.h"
#include "render/shade/shading.h"

namespace limn {
namespace {

constexpr uint32_t most_at_once = 1 << 16;
constexpr size_t outputs = sizeof(PackedResult) / sizeof(uvec4);

const gl::Program& use_material(Gpu& gpu, const DrawList& list, const Batch& batch) {
  const Material& material = *batch.example->material;
  Defines defines = surface_defines(gpu, batch).add_if(gpu.profile.discards_to_compile_once, "IDLE_DISCARD");
  defines.add_if(material.thickness > 0 && stroke_radius(*batch.example) == 0, "SOLID")
      .add_if(batch.blend_mode == BlendMode::Multiply, "MULTIPLIES");
  const gl::Program& program =
      gpu.programs.use("fullscreen.vert", "trace/wave.frag", defines, surface_shader(material));
  bind_geometry(gpu, program, list, *batch.example);
  bind_material(gpu, program, material, list.drawables().globals());
  program.bind("u_brdfTable", gpu.brdf_table);
  return program;
}

}  // namespace

std::vector<uint32_t> WaveShader::begin(const std::vector<uint32_t>& counts) {
  counts_ = counts;
  slots_ = 0;
  std::vector<uint32_t> firsts;
  firsts.reserve(counts.size());
  for (const uint32_t count : counts)
    firsts.push_back(uint32_t(std::exchange(slots_, slots_ + size_t{rows_for(count)} * gpu_.profile.list_width)));
  if (queries_.size() < slots_) {
    queries_.resize(slots_);
    results_.resize(slots_ * outputs);
  }
  return firsts;
}

void WaveShader::run(const DrawList& list) {
  const uint32_t width = gpu_.profile.list_width;
  const uint32_t most_rows = most_at_once / width;
  const Stopwatch stopwatch("shade");
  if (table_.bytes() == 0) table_.assign(nullptr, size_t{most_rows} * width * sizeof(BsdfQuery));
  size_t batch = 0;
  uint32_t done = 0;  // of that batch's queries
  for (size_t first = 0; first < slots_; first += size_t{most_rows} * width) {
    const auto rows = uint32_t(std::min<size_t>((slots_ - first) / width, most_rows));
    table_.update(0, &queries_[first], size_t{rows} * width * sizeof(BsdfQuery));
    target_.use({width, most_rows}, std::vector<GLenum>(outputs, GL_RGBA32UI));
    for (uint32_t row = 0; row < rows;) {
      for (; done == counts_[batch]; done = 0) ++batch;
      const uint32_t count = std::min(counts_[batch] - done, (rows - row) * width);
      const gl::Program& program = use_material(gpu_, list, list.drawables().batches()[batch]);
      program.bind("u_fragments", table_);
      program.set_int("u_lastFragment", int(row * width + count - 1));
      gl::set_viewport({{0, row}, {width, row + rows_for(count)}});
      draw_fullscreen();
      row += rows_for(count);
      done += count;
    }
    for (size_t output = 0; output < outputs; ++output) {
      target_.read(output, {ivec2(0), {width, rows}}, &results_[output * slots_ + first]);
    }
  }
}

}  // namespace limn
