#pragma once

#include "render/resources/gpu.h"
#include "scene/world.h"

namespace limn {

/// Which of a material's maps a pass reads. The others are never decoded for it.
struct MapUse {
  bool all = false;
  bool color = false;
  bool relief = false;

  [[nodiscard]] bool reads(Map map) const;
};

constexpr MapUse all_maps{.all = true};
constexpr MapUse alpha_maps{.color = true};

/// Lines and points without normals have nothing to light.
bool is_unlit(const Instance& instance);
/// Thin, smooth glass, which neither bends nor blurs, and so can simply tint what is behind it.
bool is_clear_glass(const Material& material);
const CustomShader* surface_shader(const Material& material);

/// For shaders/resources/vertex.glsl, and shaders/shade/locate.glsl.
Defines vertex_defines(const Mesh& mesh, const Material& material, bool tinted);
/// For shaders/resources/material.glsl.
Defines material_defines(const Material& material, const MapUse& use);
/// For shaders/shade/brdf.glsl.
Defines brdf_defines(const Instance& instance);
/// For shaders/resources/maps.glsl with these maps alone.
Defines map_defines(const std::map<std::string, const TextureUse*>& maps);

void bind_material(Gpu& gpu, const gl::Program& program, const Material& material, const ShaderGlobals& globals);
void bind_custom(Gpu& gpu, const gl::Program& program, const CustomShader& custom, const ShaderGlobals& globals);

void add_needs(TextureNeeds& needs, const Material& material, const MapUse& use);
void add_needs(TextureNeeds& needs, const CustomShader& custom);

}  // namespace limn
