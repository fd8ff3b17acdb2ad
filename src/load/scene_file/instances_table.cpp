#include "geometry/placements.h"
#include "load/scene_file/tables.h"

namespace limn::scene_file {
namespace {

using Copies = std::vector<Placement>;

constexpr Number copy_count = whole(0, limits::instances);

constexpr Table<Placement> copy_table{
    "copy", "One entry in a list of instances. A bare position may stand for it.", [](Properties& p, Placement& copy) {
      transform_properties(p, copy.matrix);
      p("color", copy.tint, Color(), "Multiplies the material's colour and opacity, and the colour of lights.");
    }};

/// Ends a layout's table with the properties that all share.
template <class Place>
void lay_out(Properties& p, Copies& copies, const Place& place) {
  Variation variation;
  p("randomRotation", variation.rotation, vector3,
    "Each copy turns by up to half of these degrees either way, about X, Y and Z.");
  p("randomScale", variation.scale, vector2, "Each copy's scale is drawn between these two.");
  p("randomColors", variation.colors, list_of(Color(), 1),
    "Each copy's colour is drawn along this gradient. Default: none.");
  p("seed", variation.seed, seed_number, "Another seed gives other draws.");
  if (!p.done()) return;
  copies = p.object().blame([&] { return place(variation.seed); });
  vary(copies, variation);
}

const Tagged<Copies> layouts{{
    {"grid", "Instances in rows, centred on the origin.",
     [](Properties& p, Copies& copies) {
       glm::ivec3 count(3, 1, 3);
       dvec3 spacing(1);
       p("count", count, Vector{3, whole(1, limits::instances)}, "Along X, Y and Z.");
       p("spacing", spacing, Vector{3, any_number, true}, "From one to the next.");
       lay_out(p, copies, [&](uint64_t) { return grid_placements(count, spacing); });
     }},
    {"ring", "Instances around Y, starting on +Z, each turned so that its +Z points outwards.",
     [](Properties& p, Copies& copies) {
       int count = 8;
       double radius = 1;
       double arc = 360;
       p("count", count, copy_count, "How many.");
       p("radius", radius, any_number, "From the axis.");
       p("arc", arc, any_number, "Degrees that they are spread over.");
       lay_out(p, copies, [&](uint64_t) { return ring_placements(count, radius, arc); });
     }},
    {"scatter", "Instances at random places that are the same in every frame.",
     [](Properties& p, Copies& copies) {
       Scatter scatter;
       bool on_parent = false;
       std::optional<dvec2> heights;
       p("count", scatter.count, copy_count, "How many.");
       p("size", scatter.size, Vector{3, not_negative, true}, "The box that they fill.");
       p("onParent", on_parent, Flag(), "Scatters them over the parent object's shape instead.");
       p("heights", heights, vector2, "With `onParent`, the lowest and highest Y at which they stand. Default: any.");
       lay_out(p, copies, [&](uint64_t seed) {
         if (on_parent) scatter.surface = p.reading().inherited.mesh;
         if (on_parent && !scatter.surface) bad_input("\"onParent\" needs a parent object with a shape");
         scatter.heights = heights.value_or(scatter.heights);
         scatter.seed = seed;
         return scatter_placements(scatter);
       });
     }},
}};

Copies read_copies(Field field, Reading& reading) {
  Copies copies;
  if (!field.is_list()) layouts.read(field, reading, copies);
  for (const Field item : field.is_list() ? field.items() : std::vector<Field>()) {
    Placement copy{dmat4(1), vec4(1), uint32_t(copies.size())};
    if (item.is_list()) {
      dvec3 position;
      vector3.read(item, reading, position);
      copy.matrix = translation(position);
    } else {
      copy_table.read(item, reading, copy);
    }
    copies.push_back(copy);
  }
  return copies;
}

constexpr Table<Emitter> emitter_table{
    "particles",
    "An emitter that has always been running, and repeats after `lifetime`. Each frame follows from its time alone.",
    [](Properties& p, Emitter& emitter) {
      p("count", emitter.count, copy_count, "How many are alive at once.");
      p("lifetime", emitter.lifetime, positive, "Seconds.");
      p("size", emitter.size, Vector{3, not_negative, true}, "The box in which they are born.");
      p("velocity", emitter.velocity, vector3, "At birth, in units a second.");
      p("spread", emitter.spread, not_negative, "The most that is added to it at random, in any direction.");
      p("gravity", emitter.gravity, vector3, "Their acceleration.");
      p("scales", emitter.scales, list_of(not_negative, 1), "A particle's scale over its life. Default: 1 throughout.");
      p("colors", emitter.colors, list_of(Color(), 1), "Its colour and alpha over its life. Default: white.");
      p("seed", emitter.seed, seed_number, "Another seed gives other particles.");
    }};

}  // namespace

constinit const Custom<Placements> instances_codec{
    [](Catalogue& catalogue) {
      const Type entry = any_of({vector3.type(catalogue), copy_table.type(catalogue)});
      return any_of({{"list of [copy](#copy)", fmt::format(R"({{"type":"array","items":{}}})", entry.schema)},
                     layouts.type(catalogue)});
    },
    [](Field field, Reading& reading, Placements& placements) {
      const uint64_t parent = reading.inherited.mesh ? reading.inherited.mesh->serial : 0;
      placements = reading.remembered(field, parent,
                                      [&] { return std::make_shared<const Copies>(read_copies(field, reading)); });
    }};

constinit const Custom<Placements> particles_codec{
    [](Catalogue& catalogue) { return emitter_table.type(catalogue); },
    [](Field field, Reading& reading, Placements& placements) {
      Emitter emitter;
      emitter_table.read(field, reading, emitter);
      ++reading.changing_values;
      reading.last_key = std::max(reading.last_key, emitter.lifetime);
      placements = std::make_shared<const Copies>(particle_placements(emitter, reading.time));
    }};

}  // namespace limn::scene_file
