#include "render/shade/screen_occlusion.h"

namespace limn {

ShadingInput screen_occlusion(const AmbientOcclusion& settings, const Visibility& source, const Frustum& source_frustum,
                              const View& view) {
  const View& small = source_frustum.view();
  const double grid = source.supersampling();
  const double height_at_subject = small.size.y / small.focal.y * (view.orthographic ? 1 : view.subject_distance);
  const auto radius = float(settings.radius.value_or(height_at_subject / 12));
  const auto radius_in_texels = float(radius * (small.focal.y * grid));
  const auto most_texels = float(small.size.y * grid / 4);
  const vec2 scale = dvec2(small.size) / dvec2(view.size) * grid;
  const std::array to_depths = {vec2(scale.x, 0), vec2(0, scale.y), vec2(dvec2(source_frustum.rect().low) * -grid)};
  const mat4 to_world =
      glm::inverse(Transform{dvec3(0), dmat3(1), {grid, grid, 1}}.matrix() * source_frustum.to_pixels());
  const vec2 size = dvec2(source_frustum.rect().size()) * grid;
  const vec4 distance_row = view.orthographic ? vec4(0, 0, 0, 1) : vec4(-view.axes[2], 0);
  return {Defines().add("SCREEN_OCCLUSION"), [=, &source, strength = settings.strength](const gl::Program& program) {
            program.bind("u_depths", source.depths());
            program.set("u_depthsSize", size);
            program.set("u_pixelToDepths", to_depths);
            program.set("u_depthsToWorld", to_world);
            program.set("u_occlusionRadius", radius);
            program.set("u_occlusionTexels", radius_in_texels);
            program.set("u_mostOcclusionTexels", most_texels);
            program.set("u_screenOcclusionStrength", strength);
            program.set("u_distanceRow", distance_row);
          }};
}

}  // namespace limn
