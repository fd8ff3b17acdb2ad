#include "render/raster/rasteriser.h"

#include "base/stopwatch.h"
#include "render/resources/materials.h"

namespace limn {
namespace {

/// The alpha under which a fragment is left out, or 0 if none is.
float least_alpha(const Material& material, PassKind pass_kind) {
  constexpr float invisible = 1.0F / 1024;
  if (material.alpha_mode == AlphaMode::Mask) return material.alpha_cutoff;
  if (!material.blends()) return 0;
  return pass_kind == PassKind::Color ? invisible : 0.5F;
}

constexpr float solid_alpha = 0.998F;

/// Blended foliage and decals are mostly solid. Those parts are drawn with the opaque surfaces, to hide what is behind.
bool has_solid_parts(const DrawList& list, const Instance& instance) {
  const Material& material = *instance.material;
  return list.pass_kind() == PassKind::Color && material.alpha_mode == AlphaMode::Blend && !material.is_glass() &&
         material.opacity >= solid_alpha && material.depth_test && material.depth_write &&
         instance.traits.cuts_mask == 0 && !list.drawables().is_ground(instance);
}

class Rasteriser {
 public:
  Rasteriser(Gpu& gpu, const DrawList& list, const Frustum& frustum, const RasterPass& pass)
      : gpu_(gpu),
        list_(list),
        frustum_(frustum),
        pass_(pass),
        to_clip_(frustum.to_clip() * translation(list.origin() - frustum.view().eye)) {}

  void draw(const DrawRange& range) {
    const Draw& first = list_.draws()[range.first];
    const Instance& instance = *first.instance;
    const Material& material = *instance.material;
    const bool tinted = list_.drawables().batches()[first.batch].tinted;
    float kept_from = least_alpha(material, list_.pass_kind());
    float kept_below = std::numeric_limits<float>::max();
    if (has_solid_parts(list_, instance)) (pass_.output == RasterOutput::Layers ? kept_below : kept_from) = solid_alpha;
    const bool alpha_varies = material.has(Map::Color) || !instance.mesh->colors.empty() || tinted || material.shader;
    if (!alpha_varies && (material.opacity < kept_from || material.opacity >= kept_below)) return;

    const gl::Program& program = use_program(instance, tinted, alpha_varies && kept_from > 0);
    program.set("u_keptFromAlpha", kept_from);
    program.set("u_keptBelowAlpha", kept_below);
    program.set_int("u_firstTexel", int(gpu_.meshes.slot(*instance.mesh).first_texel));
    program.set_int("u_meshFace", int(first.first_face));
    program.set_int("u_inFront", material.depth_test ? 0 : 1);
    set_state(instance);
    // A large mesh is drawn by itself, in the runs of clusters that are in view.
    constexpr size_t large = 16;
    if (instance.mesh->clusters.size() < large) return draw_faces(program, range, 0, instance.mesh->faces.size());
    for (uint32_t index = range.first; index < range.first + range.count; ++index) draw_clusters(program, index);
  }

 private:
  const gl::Program& use_program(const Instance& instance, bool tinted, bool tests_alpha) {
    const Material& material = *instance.material;
    const std::vector<ClipPlane>& planes = list_.drawables().clip_planes();
    const bool clips = instance.traits.clipped && !planes.empty();
    const bool strokes = stroke_radius(instance) > 0;
    Defines defines;
    if (tests_alpha) {
      defines = vertex_defines(*instance.mesh, material, tinted)
                    .add(material_defines(material, alpha_maps))
                    .add("ALPHA_TEST");
    } else {
      defines.add("VERTEX_TEXELS", "u_vertexTexels").add("MESH_UV_SETS", "0").add("UV_SETS", 1);
    }
    if (clips) defines.add("CLIP_PLANES", planes.size());
    if (strokes) defines.add("STROKES", instance.mesh->topology == Topology::Triangles ? 3 : 1);
    defines.add_if(pass_.output == RasterOutput::Ids, "IDS").add_if(pass_.output == RasterOutput::Layers, "LAYERS");
    const gl::Program& program = gpu_.programs.use("raster/raster.vert", "raster/raster.frag", defines,
                                                   tests_alpha ? surface_shader(material) : nullptr);
    if (std::exchange(current_, &program) != &program) {
      gpu_.meshes.bind(program);
      list_.bind(program);
      program.set("u_toClip", to_clip_);
      program.set("u_eye", vec3(list_.origin()));
      program.set_int("u_capacity", pass_.layer_capacity);
    }
    program.set_int("u_vertexTexels", int(VertexLayout(*instance.mesh).texels()));
    if (tests_alpha) {
      bind_material(gpu_, program, material, list_.drawables().globals());
      program.set("u_meshCentre", gpu_.meshes.slot(*instance.mesh).centre);
    }
    if (clips) set_clip_planes(program, planes);
    if (strokes) set_stroke(program, stroke_radius(instance));
    return program;
  }

  void set_clip_planes(const gl::Program& program, const std::vector<ClipPlane>& planes) const {
    std::array<vec4, 8> equations{};
    std::ranges::transform(planes, equations.begin(), [&](const ClipPlane& plane) {
      return vec4(plane.normal, glm::dot(plane.normal, list_.origin() - plane.point));
    });
    program.set_floats("u_clipPlanes", {&equations[0].x, planes.size() * 4});
  }

  void set_stroke(const gl::Program& program, float radius) const {
    program.set("u_halfWidth", 2 * radius / vec2(frustum_.rect().size()));
    const double lift = 2 * radius / frustum_.view().focal.y;
    const DepthRange& depths = frustum_.depths();
    const bool is_orthographic = frustum_.view().orthographic;
    program.set("u_depthFactor", float(is_orthographic ? 1 : 1 + lift));
    program.set("u_depthOffset", float(is_orthographic ? lift / (depths.far - depths.near) : 0));
  }

  void set_state(const Instance& instance) const {
    const Material& material = *instance.material;
    const Traits& traits = instance.traits;
    const bool occludes = list_.pass_kind() == PassKind::Occlusion;
    Cull cull = occludes || stroke_radius(instance) > 0 ? Cull::None : instance.cull();
    if (cull == Cull::None && material.is_glass() && material.thickness > 0)
      cull = Cull::Back;  // a volume has one side
    gl::set_enabled(GL_CULL_FACE, cull != Cull::None);
    glCullFace(cull == Cull::Front ? GL_FRONT : GL_BACK);
    glFrontFace(instance.mirrored() ? GL_CCW : GL_CW);

    const bool cuts = traits.cuts_mask != 0;
    const bool layers = pass_.output == RasterOutput::Layers;
    const auto color = GLboolean(!cuts && !layers);
    glColorMask(color, color, color, color);
    gl::set_enabled(GL_DEPTH_TEST, occludes || (material.depth_test && !cuts));
    glDepthMask(GLboolean(!layers && (occludes || material.depth_write)));
    const int tested = traits.shows_in_mask | traits.hides_in_mask;
    gl::set_enabled(GL_STENCIL_TEST, !occludes && (cuts || tested != 0));
    if (occludes || (!cuts && tested == 0)) return;
    glStencilFunc(GL_EQUAL, traits.cuts_mask | traits.shows_in_mask, tested);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glStencilMask(traits.cuts_mask);
  }

  void draw_clusters(const gl::Program& program, uint32_t index) {
    const Instance& instance = *list_.draws()[index].instance;
    const Mesh& mesh = *instance.mesh;
    if (frustum_.overlap(instance.bounds) == Frustum::Overlap::Whole || stroke_radius(instance) > 0) {
      return draw_faces(program, {index, 1}, 0, mesh.faces.size());
    }
    size_t start = 0;
    for (size_t cluster = 0; cluster <= mesh.clusters.size(); ++cluster) {
      if (cluster < mesh.clusters.size() &&
          frustum_.overlap(mesh.clusters[cluster].transformed(instance.matrix)) != Frustum::Overlap::None)
        continue;
      if (cluster > start)
        draw_faces(program, {index, 1}, start * Mesh::cluster_faces,
                   std::min(cluster * Mesh::cluster_faces, mesh.faces.size()));
      start = cluster + 1;
    }
  }

  void draw_faces(const gl::Program& program, const DrawRange& range, size_t first, size_t end) const {
    const Draw& draw = list_.draws()[range.first];
    program.set_int("u_firstDraw", int(range.first));
    const size_t most_faces = gpu_.profile.faces_a_call;
    for (; first < end; first += most_faces) {
      const auto count = GLsizei(std::min(end - first, most_faces));
      program.set_int("u_firstFace", int(first));
      if (stroke_radius(*draw.instance) > 0) {
        glDrawArraysInstanced(GL_TRIANGLES, 0, count * (draw.instance->mesh->topology == Topology::Triangles ? 18 : 6),
                              GLsizei(range.count));
      } else {
        const auto* offset =
            reinterpret_cast<const void*>((draw.first_face + first) * sizeof(uvec3));  // NOLINT(*-int-to-ptr)
        glDrawElementsInstanced(GL_TRIANGLES, count * 3, GL_UNSIGNED_INT, offset, GLsizei(range.count));
      }
      if (first + most_faces < end) glFlush();
    }
  }

  Gpu& gpu_;
  const DrawList& list_;
  const Frustum& frustum_;
  const RasterPass& pass_;
  mat4 to_clip_;
  const gl::Program* current_ = nullptr;
};

/// Masks come first, then what hides nothing, and last what nothing hides.
int turn_of(const Instance& instance) {
  if (instance.traits.cuts_mask != 0) return 0;
  if (!instance.material->depth_test) return 3;
  return instance.material->depth_write ? 2 : 1;
}

}  // namespace

bool is_layered(const Batch& batch) {
  return batch.blend_mode != BlendMode::Opaque || !batch.example->material->depth_test;
}

void rasterise(Gpu& gpu, const DrawList& list, const Frustum& frustum, const RasterPass& pass) {
  const Stopwatch stopwatch("rasterise");
  Rasteriser rasteriser(gpu, list, frustum, pass);
  for (int turn = 0; turn < 4; ++turn) {
    for (const DrawRange& range : list.ranges()) {
      const Draw& first = list.draws()[range.first];
      const bool layered =
          list.pass_kind() == PassKind::Color && turn > 0 && is_layered(list.drawables().batches()[first.batch]);
      const bool belongs = layered == (pass.output == RasterOutput::Layers) || has_solid_parts(list, *first.instance);
      if (turn_of(*first.instance) == turn && belongs) rasteriser.draw(range);
    }
  }
  reset_raster_state();
}

}  // namespace limn
