#include "load/cad/cad.h"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <system_error>

#include "base/caps.h"
#include "image/srgb.h"
#include "load/cad/assembly.h"
#include "load/meshes/classic_material.h"
#include "load/meshes/model_builder.h"

namespace limn {
namespace {

/// The module lies beside the program in a build, and among the libraries once it is installed.
cad::Read* module_function() {
  const Path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const Path& path : {folder / "limn-cad.so", folder / LIMN_MODULES_FROM_PROGRAM / "limn-cad.so"}) {
    if (!std::filesystem::exists(path)) continue;
    void* library = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (library == nullptr) bad_input("this format needs OpenCASCADE, which cannot be loaded: {}", dlerror());
    return reinterpret_cast<cad::Read*>(dlsym(library, cad::read_symbol));
  }
  bad_input("this limn was built without OpenCASCADE, which STEP and IGES need; export the model as glTF or 3MF");
}

cad::Assembly read_assembly(ByteView file, bool is_iges) {
  cad::Read* read = module_function();
  // OpenCASCADE wants a path, and the file may come from an archive.
  const std::unique_ptr<FILE, int (*)(FILE*)> copy(fdopen(memfd_create("cad", MFD_CLOEXEC), "w"), std::fclose);
  if (!copy || !write_all(fileno(copy.get()), file)) throw std::system_error(errno, std::generic_category());
  cad::Assembly assembly;
  read(fmt::format("/proc/self/fd/{}", fileno(copy.get())).c_str(), is_iges,
       size_t(limits::placed_parts.of(file.size())), assembly);
  if (!assembly.problem.empty()) bad_input("{}", assembly.problem);
  return assembly;
}

class Converter {
 public:
  explicit Converter(Companions& companions) : builder_(companions) {}

  Model convert(cad::Assembly assembly) {
    std::vector<std::vector<Primitive>> parts;
    for (cad::Part& part : assembly.parts) {
      std::vector<Primitive>& primitives = parts.emplace_back();
      for (cad::Surface& surface : part.surfaces) {
        const size_t material = material_of(surface.color);
        primitives.push_back({.mesh = seal(std::move(surface.mesh)), .material = material, .origin = part.origin});
      }
      if (!primitives.empty()) primitives[0].borders = seal(std::move(part.borders));
    }
    for (const cad::Occurrence& occurrence : assembly.occurrences) {
      const int node = builder_.add_node(occurrence.parent + 1, occurrence.name);
      builder_.model.rest.nodes[node].matrix = occurrence.matrix;
      if (occurrence.part < 0) continue;
      std::vector<Primitive> primitives = parts[occurrence.part];
      for (size_t i = 0; i < primitives.size(); ++i) {
        if (!assembly.parts[occurrence.part].surfaces[i].color) primitives[i].material = material_of(occurrence.color);
      }
      builder_.set_mesh(node, std::move(primitives));
    }
    builder_.set_unit(1e-3);
    builder_.model.unit = assembly.unit * 1e-3;
    builder_.model.z_up = true;
    return builder_.finish();
  }

 private:
  size_t material_of(const std::optional<vec4>& color) {
    if (!color) return builder_.default_material(Mesh());
    const Rgba8 bytes = to_rgba8(vec4(vec3(*color), 1), srgb_tables());
    Material material = clay_material();
    material.name = fmt::format("#{:02x}{:02x}{:02x}", bytes.r, bytes.g, bytes.b);
    material.color = *color;
    material.opacity = color->a;
    if (color->a < 1) material.alpha_mode = AlphaMode::Blend;
    const auto [known, is_new] = materials_.try_emplace({material.name, color->a});
    if (is_new) known->second = builder_.add_material(material);
    return known->second;
  }

  ModelBuilder builder_;
  std::map<std::pair<std::string, float>, size_t> materials_;
};

Model read_cad(ByteView file, bool is_iges, Companions& companions) {
  cad::Assembly assembly = read_assembly(file, is_iges);
  if (assembly.failed_faces > 0)
    companions.warn(fmt::format("leaving out {} faces that cannot be turned into triangles", assembly.failed_faces));
  return Converter(companions).convert(std::move(assembly));
}

}  // namespace

Model read_step(ByteView file, Companions& companions) { return read_cad(file, false, companions); }
Model read_iges(ByteView file, Companions& companions) { return read_cad(file, true, companions); }

}  // namespace limn
