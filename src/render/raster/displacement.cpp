#include "render/raster/displacement.h"

#include "base/error.h"
#include "render/resources/materials.h"
#include "scene/deform.h"

namespace limn {
namespace {

const CustomShader* vertex_shader(const Material& material) {
  return material.shader && material.shader->source->has_vertex ? material.shader.get() : nullptr;
}

}  // namespace

bool displaces(const Material& material) {
  return vertex_shader(material) != nullptr || material.has(Map::Displacement);
}

void displace(Gpu& gpu, const DisplacementInputs& inputs, MeshRef& displaced) {
  const Material& material = inputs.material;
  const Mesh& source = *inputs.mesh;
  constexpr int row = 256;
  constexpr size_t chunk = size_t{row} * 1024;
  std::map<std::string, const TextureUse*> maps;
  if (material.has(Map::Displacement)) maps["displacementMap"] = &material.maps.at(Map::Displacement);
  const CustomShader* custom = vertex_shader(material);
  Defines defines = vertex_defines(source, material, false).add(map_defines(maps)).add("ROW", row);
  defines.add_if(custom != nullptr, "CUSTOM_VERTEX");
  const gl::Program& program = gpu.programs.use("fullscreen.vert", "raster/displace.frag", defines, custom);
  MeshPool pool;
  pool.require({&source});
  pool.bind(program);
  bind_material(gpu, program, material, inputs.globals);
  program.set("u_displacementScale", material.displacement_scale);
  program.set("u_meshCentre", pool.slot(source).centre);
  program.set_int("u_firstTexel", int(pool.slot(source).first_texel));
  program.set_int("u_last", int(source.positions.size() - 1));

  gl::Target target;
  std::vector<vec4> positions(source.positions.size() + row);
  std::vector<vec4> normals(positions.size());
  for (size_t first = 0; first < source.positions.size(); first += chunk) {
    const ivec2 size(row, (std::min(chunk, source.positions.size() - first) + row - 1) / row);
    target.use(size, {GL_RGBA32F, GL_RGBA32F});
    program.set_int("u_first", int(first));
    draw_fullscreen();
    target.read(0, {ivec2(0), size}, &positions[first]);
    target.read(1, {ivec2(0), size}, &normals[first]);
  }
  Mesh mesh = drawn_copy(source);
  std::copy_n(positions.begin(), mesh.positions.size(), mesh.positions.begin());
  // A normal that was not set turns as the faces around it do, which keeps creases and hides seams.
  const std::vector<vec3> before = mean_face_normals(source);
  const std::vector<vec3> after = mean_face_normals(mesh);
  for (size_t i = 0; i < mesh.normals.size(); ++i) {
    mesh.normals[i] = normals[i].w > 0 ? vec3(normals[i]) : vec3(normals[i]) + after[i] - before[i];
  }
  displaced =
      within(custom != nullptr ? custom->source->file : "displacementMap", [&] { return seal(std::move(mesh)); });
}

}  // namespace limn
