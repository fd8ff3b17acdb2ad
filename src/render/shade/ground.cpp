#include "render/shade/ground.h"

#include "base/stopwatch.h"
#include "image/blur.h"
#include "render/raster/rasteriser.h"

namespace limn {
namespace {

const Mesh& unit_square() {
  static const MeshRef mesh = [] {
    Mesh square;
    square.positions = {{0, 0, 0}, {1, 0, 0}, {0, 0, 1}, {1, 0, 1}};
    square.uvs = {{{0, 0}, {1, 0}, {0, 1}, {1, 1}}};
    square.faces = {{0, 2, 1}, {3, 1, 2}};
    return seal(std::move(square));
  }();
  return *mesh;
}

/// A rectangle over the patch that faces up, with u along X and v along Z.
Instance patch_instance(const GroundPatch& patch) {
  Instance instance;
  instance.mesh = &unit_square();
  const dvec2 size = patch.high - patch.low;
  const double gap = patch.reach * 2e-3;  // keeps it clear of a flat bottom
  instance.matrix =
      Transform{{patch.low.x, patch.height - gap, patch.low.y}, dmat3(1), {size.x, size.x, size.y}}.matrix();
  instance.bounds = instance.mesh->bounds.transformed(instance.matrix);
  instance.traits.casts_shadow = false;
  instance.traits.clipped = false;
  return instance;
}

/// In the red channel.
FloatImage hidden_sky(Gpu& gpu, const Drawables& drawables, const GroundPatch& patch) {
  constexpr int side = 256;
  const dvec2 size = patch.high - patch.low;
  const double range = std::max(drawables.bounds().high.y - patch.height, patch.reach) * 1.01;
  const double floor = patch.height - range * 1e-3;
  DrawList list;
  gl::Target heights;
  heights.use({2 * side, side}, {GL_DEPTH_COMPONENT32F});
  heights.clear();
  for (const int from_above : {0, 1}) {
    View view;
    view.orthographic = true;
    view.size = ivec2(side);
    view.focal = double(side) / size;
    view.eye = {patch.low.x, floor + range * from_above, patch.low.y};
    view.axes = {1, 0, 0, 0, 0, -1, 0, 2 * from_above - 1, 0};
    const Frustum frustum(view, view.whole(), {0, range});
    list.build(gpu, drawables, PassKind::Occlusion, view.eye, &frustum);
    gl::set_viewport({{side * from_above, 0}, {side * (from_above + 1), side}});
    rasterise(gpu, list, frustum, {RasterOutput::Depth});
  }
  const gl::Program& program =
      gpu.programs.use("fullscreen.vert", "shade/contact_shadow.frag", Defines().add("SIDE", side));
  program.bind("u_heights", heights.texture(0));
  program.set("u_patchSize", vec2(size / range));
  program.set("u_reach", float(patch.reach / range));
  gl::Target shadow;
  shadow.use(ivec2(side), {GL_RGBA32F});
  draw_fullscreen();
  FloatImage noisy{ivec2(side)};
  shadow.read(0, {ivec2(0), noisy.size}, noisy.pixels.data());
  return halved_smoothly(noisy);
}

}  // namespace

float shadow_fade(const GroundPatch& patch, const dvec2& uv) {
  const dvec2 half = (patch.high - patch.low) / 2.0;
  const double outside = glm::length(glm::max(glm::abs(uv * 2.0 - 1.0) * half - (half - patch.reach), 0.0));
  return float(1 - glm::smoothstep(0.1, 0.97, outside / patch.reach));
}

void draw_contact_shadow(Gpu& gpu, const GroundInputs& inputs, Texture& shadow) {
  const Stopwatch stopwatch("ground");
  const FloatImage hidden = hidden_sky(gpu, *inputs.drawables, inputs.patch);
  ByteImage image(hidden.size);
  for (int y = 0; y < image.size.y; ++y) {
    for (int x = 0; x < image.size.x; ++x) {
      const float fade = shadow_fade(inputs.patch, (dvec2(x, y) + 0.5) / dvec2(image.size));
      image.at(x, y) = Rgba8(0, 0, 0, std::lround(std::clamp(hidden.at(x, y).r, 0.0F, 1.0F) * fade * 255));
    }
  }
  shadow = texture_from_pixels(std::move(image));
}

GroundRectangle::GroundRectangle(const GroundPatch& patch, const Texture& shadow, float opacity)
    : instance_(patch_instance(patch)) {
  material_.lighting = Lighting::Unlit;
  material_.alpha_mode = AlphaMode::Blend;
  material_.cull = Cull::Back;
  material_.opacity = opacity;
  material_.maps[Map::Color] = {.texture = shadow,
                                .sampling = {.wrap_u = Wrap::Clamp, .wrap_v = Wrap::Clamp, .mipmap = Filter::None}};
  instance_.material = &material_;
}

}  // namespace limn
