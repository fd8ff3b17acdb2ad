#include "render/shade/shading.h"

#include "render/resources/brdf_table.h"
#include "render/resources/materials.h"
#include "render/shade/background.h"
#include "render/shade/environment.h"
#include "render/shade/fog.h"

namespace limn {

Defines surface_defines(const Gpu& gpu, const Batch& batch) {
  const Instance& example = *batch.example;
  Defines defines =
      ListShader::defines(gpu).add("BRDF_TABLE_SIDE", brdf_table_side).add("BRDF_TABLE_ROWS", brdf_table_rows);
  defines.add(vertex_defines(*example.mesh, *example.material, batch.tinted))
      .add(material_defines(*example.material, all_maps));
  return defines.add(brdf_defines(example));
}

const gl::Program& use_shading(Gpu& gpu, const Illumination& illumination, uint32_t batch) {
  const Drawables& drawables = illumination.list.drawables();
  const Scene& scene = illumination.frame.scene();
  if (batch == drawables.batches().size()) return use_background(gpu, scene, illumination.frustum, illumination.extras);
  const Instance& example = *drawables.batches()[batch].example;
  const Material& material = *example.material;
  const bool lit = !is_unlit(example);
  const Environment environment = material.environment ? Environment{material.environment, vec3(1)} : scene.environment;

  Defines defines = surface_defines(gpu, drawables.batches()[batch]);
  defines.add_if(illumination.frame.is_brief && gpu.profile.discards_to_compile_once, "IDLE_DISCARD")
      .add_if(illumination.extras, "EXTRAS");
  if (lit || material.environment) defines.add(environment_defines(environment));
  defines.add(lit ? illumination.lights.defines(example.traits.receives_shadow)
                  : Defines().add("SUNS", "0").add("SHADOWED_SUNS", "0"));
  for (const ShadingInput& input : illumination.inputs) {
    if (lit) defines.add(input.defines);
  }
  const gl::Program& program =
      gpu.programs.use("fullscreen.vert", "shade/shade.frag", defines, surface_shader(material));

  bind_geometry(gpu, program, illumination.list, example);
  bind_rays(program, illumination.frustum);
  program.set("u_tileCorner", vec2(illumination.frustum.rect().low));
  bind_material(gpu, program, material, drawables.globals());
  bind_environment(gpu, program, environment, uniform_radiance(scene, *illumination.frame.shot.world));
  illumination.lights.bind(program);
  program.bind("u_brdfTable", gpu.brdf_table);
  const FogTerms fog = scene.fog ? FogTerms(*scene.fog) : FogTerms();
  program.set("u_fogStart", fog.start);
  program.set("u_fogInverseDepth", fog.inverse_depth);
  program.set("u_fogDensity", fog.density);
  for (const ShadingInput& input : illumination.inputs) input.bind(program);
  return program;
}

}  // namespace limn
