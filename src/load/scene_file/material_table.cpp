#include "base/text.h"
#include "load/scene_file/tables.h"

namespace limn::scene_file {
namespace {

void map_property(Properties& p, Material& material, std::string_view name, Map map, std::string_view description) {
  TextureUse unused;
  p(name, p[name] ? material.maps[map] : unused, texture_codec, description);
}

void surface_properties(Properties& p, Material& m) {
  p("type", m.lighting, Choice{"pbr|lambert|phong|unlit"},
    "`pbr` is glTF's metallic-roughness. `unlit` comes out exactly as written.");
  p("color", m.color, Color(), "The base colour.");
  map_property(p, m, "colorMap", Map::Color, "Multiplies `color`, and its alpha `opacity`.");
  p("vertexColors", m.vertex_colors, Flag(), "Whether a mesh's colours multiply `color`.");
  p("metallic", m.metallic, share, "1 for a metal.");
  p("roughness", m.roughness, share, "0 is a mirror.");
  map_property(p, m, "metallicRoughnessMap", Map::MetallicRoughness,
               "Green multiplies `roughness`, and blue `metallic`.");
  p("emissive", m.emissive, Color(), "Light that the surface gives off.");
  p("emissiveStrength", m.emissive_strength, not_negative, "Multiplies `emissive`.");
  map_property(p, m, "emissiveMap", Map::Emissive, "Multiplies `emissive`, which then defaults to white.");
  p("ior", m.ior, Number{1, 100}, "The index of refraction.");
  p("specular", m.specular, share, "The strength of a non-metal's reflection.");
  map_property(p, m, "specularMap", Map::Specular,
               "Multiplies `specular`: by its alpha for `pbr`, as in glTF, and by its red for `phong`.");
  p("specularColor", m.specular_color, Color(),
    "Tints that reflection. For `phong`, the highlight's colour, which defaults to #333333.");
  map_property(p, m, "specularColorMap", Map::SpecularColor, "Multiplies `specularColor`.");
  p("shininess", m.shininess, Number{1, 1e5}, "The exponent of a `phong` highlight.");
  p("translucency", m.translucency, share,
    "The share of diffuse light that leaves on the other side, as with leaves and wax.");
  map_property(p, m, "occlusionMap", Map::Occlusion, "Its red darkens ambient and environment light.");
  p("occlusionStrength", m.occlusion_strength, share, "How much it does.");
  map_property(p, m, "lightMap", Map::Light, "Baked diffuse light, added to the rest.");
  p("lightMapIntensity", m.light_map_intensity, not_negative, "Multiplies it.");
  p("environmentMap", m.environment, panorama_codec,
    "A panorama, or `studio`, that lights this material in place of the scene's. `lambert`, `phong` and `unlit` mirror "
    "it.");
  p("reflectivity", m.reflectivity, share, "How much of their colour that mirror image replaces.");
}

void relief_properties(Properties& p, Material& m) {
  map_property(p, m, "normalMap", Map::Normal, "Tangent-space normals, with green up.");
  p("normalScale", m.normal_scale, any_number, "Steepens or flattens them.");
  map_property(p, m, "bumpMap", Map::Bump, "Heights that tilt the normal.");
  p("bumpScale", m.bump_scale, any_number, "The height of white, in the object's units.");
  map_property(p, m, "parallaxMap", Map::Parallax,
               "Heights for parallax occlusion mapping: black lies below the surface, and hides and is hidden.");
  p("parallaxScale", m.parallax_scale, not_negative, "The depth of black, in the object's units.");
  map_property(p, m, "displacementMap", Map::Displacement,
               "Heights that move the vertices along their normals. Give the shape enough `segments`.");
  p("displacementScale", m.displacement_scale, any_number, "The height of white, in the object's units.");
}

void layer_properties(Properties& p, Material& m) {
  p("clearcoat", m.clearcoat, share, "A layer of lacquer.");
  map_property(p, m, "clearcoatMap", Map::Clearcoat, "Its red multiplies `clearcoat`.");
  p("clearcoatRoughness", m.clearcoat_roughness, share, "The lacquer's roughness.");
  map_property(p, m, "clearcoatRoughnessMap", Map::ClearcoatRoughness, "Its green multiplies `clearcoatRoughness`.");
  map_property(p, m, "clearcoatNormalMap", Map::ClearcoatNormal, "The lacquer's own normals.");
  p("sheenColor", m.sheen_color, Color(), "The glow of cloth at grazing angles.");
  map_property(p, m, "sheenColorMap", Map::SheenColor, "Multiplies `sheenColor`.");
  p("sheenRoughness", m.sheen_roughness, share, "How far the glow spreads from the edges.");
  map_property(p, m, "sheenRoughnessMap", Map::SheenRoughness, "Its alpha multiplies `sheenRoughness`.");
  p("transmission", m.transmission, share, "1 for glass.");
  map_property(p, m, "transmissionMap", Map::Transmission, "Its red multiplies `transmission`.");
  p("thickness", m.thickness, not_negative,
    "Of the glass, in the object's units. 0 is a thin wall, which does not refract.");
  map_property(p, m, "thicknessMap", Map::Thickness, "Its green multiplies `thickness`.");
  p("attenuationColor", m.attenuation_color, Color(),
    "What white becomes after `attenuationDistance` inside the glass.");
  p("attenuationDistance", m.attenuation_distance, not_negative, "In scene units. 0 absorbs nothing.");
  p("dispersion", m.dispersion, not_negative, "20 divided by the Abbe number: how far the glass parts colours.");
  p("iridescence", m.iridescence, share, "A thin film, as on a soap bubble.");
  map_property(p, m, "iridescenceMap", Map::Iridescence, "Its red multiplies `iridescence`.");
  p("iridescenceIor", m.iridescence_ior, Number{1, 100}, "The film's index of refraction.");
  p("iridescenceThickness", m.iridescence_thickest, not_negative, "The film's thickness in nanometres.");
  p("iridescenceThicknessMinimum", m.iridescence_thinnest, not_negative, "Its thickness where the next map is black.");
  map_property(p, m, "iridescenceThicknessMap", Map::IridescenceThickness,
               "Its green goes from that minimum to `iridescenceThickness`.");
  p("anisotropy", m.anisotropy, share, "Stretches reflections along u, as on brushed metal.");
  p("anisotropyRotation", m.anisotropy_rotation, stored_as_radians, "Turns that direction, in degrees.");
  map_property(p, m, "anisotropyMap", Map::Anisotropy,
               "Red and green give a direction, and blue multiplies `anisotropy`.");
}

void drawing_properties(Properties& p, Material& m) {
  p("opacity", m.opacity, share, "Below 1, `blend` defaults to `alpha`.");
  p("blend", m.alpha_mode, Choice{"opaque|mask|alpha|add|multiply"},
    "How the surface joins what is behind it. `mask` is the alpha test.");
  p("alphaCutoff", m.alpha_cutoff, share, "The least alpha that passes the test. With it, `blend` defaults to `mask`.");
  p("shading", m.shading, Choice{"pixel|gouraud|flat"},
    "`gouraud` lights the vertices and interpolates. `flat` uses each triangle's own normal.");
  p("cull", m.cull, Choice{"back|front|none|auto"},
    "Which faces are not drawn. `auto` is `back` for a solid shape and `none` for any other.");
  p("wireframe", m.wireframe, Flag(), "Draws the triangles' edges as lines.");
  p("lineWidth", m.line_width, Number{0, 1000}, "In pixels.");
  p("pointSize", m.point_size, Number{0, 1000}, "A point's diameter in pixels.");
  p("depthTest", m.depth_test, Flag(), "If false, nothing hides the surface.");
  p("depthWrite", m.depth_write, Flag(), "If false, the surface hides nothing.");
  p("shader", m.shader, shader_codec, "Defines `vertex`, `surface` or both.");
}

void material_properties(Properties& p, Material& m) {
  surface_properties(p, m);
  drawing_properties(p, m);
  relief_properties(p, m);
  layer_properties(p, m);
  if (!p.done()) return;
  if (!p["blend"] && p["opacity"] && (m.opacity < 1 || is_changing(p["opacity"]))) m.alpha_mode = AlphaMode::Blend;
  if (!p["blend"] && p["alphaCutoff"]) m.alpha_mode = AlphaMode::Mask;
  if (p["emissiveMap"] && !p["emissive"]) p.timeline().replace(m.emissive, vec3(1));
  if (m.lighting == Lighting::Phong && !p["specularColor"]) p.timeline().replace(m.specular_color, vec3(0.0331F));
  if (p["shader"] && !m.shader->source->has_vertex && !m.shader->source->has_surface) {
    p["shader"].fail("it defines neither `void vertex(inout Vertex v)` nor `void surface(inout Surface s)`");
  }
}

const KnownMaterial& read_definition(Field field, Reading& reading) {
  Timeline& timeline = reading.timeline;
  const auto [known, is_new] = reading.materials.try_emplace(field.json());
  if (!is_new) return known->second;
  known->second.first_draw = reading.draws;
  auto& shared = timeline.keep(MaterialRef());
  reading.read_shared(field, 0, shared, [&] {
    const Timeline::Mark start = timeline.mark();
    auto& material = timeline.keep(Material());
    material_table.read(field, reading, material);
    timeline.derive(shared, timeline.has_channels_since(start),
                    [&] { shared = std::make_shared<const Material>(material); });
  });
  known->second.first = shared;
  if (timeline.changes(shared)) known->second.current = &shared;
  return known->second;
}

Field find_named(Field name, const Reading& reading) {
  std::vector<std::string> names;
  for (auto scope = reading.material_scopes.rbegin(); scope != reading.material_scopes.rend(); ++scope) {
    if (scope->contains(name.text())) return scope->at(name.text());
    for (const auto& [known, field] : *scope) names.emplace_back(known);
  }
  name.fail("no material is named \"{}\"; {}", name.text(), suggestion(name.text(), names));
}

}  // namespace

void read_material_copy(Field field, Reading& reading, Material& material) {
  const Field definition = field.is_text() ? find_named(field, reading) : field;
  const KnownMaterial& known = read_definition(definition, reading);
  if (known.current == nullptr) {
    material = *known.first;
    return;
  }
  const uint64_t draws = std::exchange(reading.draws, known.first_draw);
  material_table.read(definition, reading, material);
  reading.draws = draws;
}

constinit const Table<Material> material_table{
    "material", "How a surface looks. It pays only for the properties that it uses.", material_properties};

constinit const Custom<MaterialRef> material_codec{
    [](Catalogue& catalogue) {
      return any_of({Text{"name"}.type(catalogue), material_table.type(catalogue)});
    },
    [](Field field, Reading& reading, MaterialRef& material) {
      const KnownMaterial& known = read_definition(field.is_text() ? find_named(field, reading) : field, reading);
      reading.timeline.replace(material, known.first);
      if (known.current != nullptr) reading.timeline.copy(material, *known.current);
    }};

}  // namespace limn::scene_file
