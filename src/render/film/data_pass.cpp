#include "render/film/data_pass.h"

#include "base/stopwatch.h"
#include "render/film/tiles.h"

namespace limn {

/// Which output of shaders/film/data.frag holds each value; -1 for none.
struct DataPass::Outputs {
  explicit Outputs(const PictureRequest& wanted)
      : request(wanted),
        position(add(wanted.depth || wanted.position, "POSITION")),
        normal(add(wanted.normal, "NORMAL")),
        albedo(add(wanted.albedo, "ALBEDO")),
        uv(add(wanted.uv, "UV")),
        flow(add(wanted.flow, "FLOW")) {
    defines.add("OUTPUTS", count);
  }

  int add(bool wanted, const char* name) {
    if (wanted) defines.add(name, count);
    return wanted ? int(count++) : -1;
  }

  const PictureRequest& request;
  Defines defines;
  size_t count = 0;
  int position;
  int normal;
  int albedo;
  int uv;
  int flow;
};

void DataPass::shade(Gpu& gpu, const Frustum& frustum, const Outputs& outputs, const View* next) {
  const View& view = frustum.view();
  const auto use = [&](uint32_t index) -> auto& {
    const Batch& batch = list_.drawables().batches()[index];
    const Material& material = *batch.example->material;
    Defines defines = ListShader::defines(gpu).add(outputs.defines);
    defines.add(vertex_defines(*batch.example->mesh, material, batch.tinted))
        .add(material_defines(material, maps_for(outputs.request)));
    const gl::Program& program =
        gpu.programs.use("fullscreen.vert", "film/data.frag", defines, surface_shader(material));
    bind_geometry(gpu, program, list_, *batch.example);
    bind_rays(program, frustum);
    bind_material(gpu, program, material, list_.drawables().globals());
    program.set("u_toCamera", mat3(glm::transpose(view.axes)));
    if (next != nullptr)
      program.set("u_toNextPixel",
                  mat4(Frustum(*next, frustum.rect(), {1, 2}).to_pixels() * translation(view.eye - next->eye)));
    return program;
  };
  shader_.run(gpu, list_, fragments_, use, std::span(results_).first(outputs.count));
}

void DataPass::store(const World& world, const Frustum& frustum, const Outputs& outputs, Picture& picture) const {
  const Stopwatch stopwatch("resolve");
  const auto fill = [&](bool wanted, auto& image, const auto& value) {
    for (size_t i = 0; wanted && i < fragments_.size(); ++i) {
      image.at(frustum.rect().low.x + fragments_[i].column(), frustum.rect().low.y + fragments_[i].row()) = value(i);
    }
  };
  const PictureRequest& request = outputs.request;
  const std::vector<Part>& parts = world.parts;
  fill(request.id, picture.id, [&](size_t i) { return parts[list_.draws()[fragments_[i].draw].instance->part].id; });
  fill(request.depth, picture.depth, [&](size_t i) { return results_[outputs.position][i].w; });
  fill(request.position, picture.position,
       [&](size_t i) { return frustum.view().eye + dvec3(results_[outputs.position][i]); });
  fill(request.normal, picture.normal, [&](size_t i) { return results_[outputs.normal][i]; });
  fill(request.albedo, picture.albedo, [&](size_t i) { return results_[outputs.albedo][i]; });
  fill(request.uv, picture.uv, [&](size_t i) { return results_[outputs.uv][i]; });
  fill(request.flow, picture.flow, [&](size_t i) { return results_[outputs.flow][i]; });
}

void DataPass::render(Gpu& gpu, const Frame& frame, const PictureRequest& request, Picture& picture) {
  const View& view = frame.shot.view;
  const Drawables& drawables = frame.drawables;
  const std::optional<Shot> next = request.flow ? std::optional(frame.shots(1)) : std::nullopt;
  const std::shared_ptr<const Drawables> moved = next ? Staging().stage(gpu, *next) : nullptr;
  std::vector<const Mesh*> meshes = drawables.meshes();
  if (moved) std::ranges::copy(moved->meshes(), std::back_inserter(meshes));
  gpu.meshes.require(std::move(meshes));

  const auto blank = [&]<class Pixel>(bool wanted, Image<Pixel>& image) {
    image.reset(wanted ? view.size : ivec2(0), Pixel(0));
  };
  blank(request.depth, picture.depth);
  blank(request.id, picture.id);
  blank(request.normal, picture.normal);
  blank(request.position, picture.position);
  blank(request.albedo, picture.albedo);
  blank(request.uv, picture.uv);
  blank(request.flow, picture.flow);

  const Outputs outputs(request);
  const DepthRange depths = depth_range(view, drawables.bounds());
  for (const Rect& rect : tiles_of(drawables.covered(view), 4 * usual_tile_pixels, gl::integer(GL_MAX_TEXTURE_SIZE))) {
    const Frustum frustum(view, rect, depths);
    const Frustum with_strokes(view, rect.grown(drawables.stroke_margin()), depths);
    list_.build(gpu, drawables, PassKind::Data, view.eye, &with_strokes);
    if (moved) list_.add_next_poses(gpu, *moved);
    visibility_.draw(gpu, list_, frustum, 1);
    for (int row = 0; row < rect.size().y;) {
      fragments_.clear();
      row = visibility_.collect(gpu, row, gpu.profile.band_fragments, false, fragments_);
      if (outputs.count > 0) shade(gpu, frustum, outputs, next ? &next->view : nullptr);
      picture.shows_nothing &= fragments_.empty();
      store(*frame.shot.world, frustum, outputs, picture);
    }
  }
}

}  // namespace limn
