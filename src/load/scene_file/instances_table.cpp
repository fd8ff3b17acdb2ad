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
void lay_out(Properties& p, Placements& placements, const Place& place) {
  auto& variation = p.keep(Variation());
  p("randomRotation", variation.rotation, vector3,
    "Each copy turns by up to half of these degrees either way, about X, Y and Z.");
  p("randomScale", variation.scale, vector2, "Each copy's scale is drawn between these two.");
  p("randomColors", variation.colors, list_of(Color(), 1),
    "Each copy's colour is drawn along this gradient. Default: none.");
  p("seed", variation.seed, seed_number, "Another seed gives other draws.");
  if (!p.done()) return;
  p.derive(placements, [&, place, table = p.object()] {
    Copies copies = table.blame([&] { return place(variation.seed); });
    vary(copies, variation);
    placements = std::make_shared<const Copies>(std::move(copies));
  });
}

const Tagged<Placements> layouts{{
    {"grid", "Instances in rows, centred on the origin.",
     [](Properties& p, Placements& copies) {
       auto& count = p.keep(glm::ivec3(3, 1, 3));
       auto& spacing = p.keep(dvec3(1));
       p("count", count, Vector{3, whole(1, limits::instances)}, "Along X, Y and Z.");
       p("spacing", spacing, Vector{3, any_number, true}, "From one to the next.");
       lay_out(p, copies, [&](uint64_t) { return grid_placements(count, spacing); });
     }},
    {"ring", "Instances around Y, starting on +Z, each turned so that its +Z points outwards.",
     [](Properties& p, Placements& copies) {
       auto& count = p.keep(8);
       auto& radius = p.keep(1.0);
       auto& arc = p.keep(360.0);
       p("count", count, copy_count, "How many.");
       p("radius", radius, any_number, "From the axis.");
       p("arc", arc, any_number, "Degrees that they are spread over.");
       lay_out(p, copies, [&](uint64_t) { return ring_placements(count, radius, arc); });
     }},
    {"scatter", "Instances at random places that are the same in every frame.",
     [](Properties& p, Placements& copies) {
       auto& scatter = p.keep(Scatter());
       bool on_parent = false;
       auto& heights = p.keep(std::optional<dvec2>());
       p("count", scatter.count, copy_count, "How many.");
       p("size", scatter.size, Vector{3, not_negative, true}, "The box that they fill.");
       p("onParent", on_parent, Flag(), "Scatters them over the parent object's shape instead.");
       p("heights", heights, vector2, "With `onParent`, the lowest and highest Y at which they stand. Default: any.");
       if (on_parent) {
         const Object* parent = p.reading().parent;
         if (parent == nullptr || !parent->mesh) p.object().fail("\"onParent\" needs a parent object with a shape");
         p.timeline().copy(scatter.surface, parent->mesh);
       }
       lay_out(p, copies, [&](uint64_t seed) {
         scatter.heights = heights.value_or(scatter.heights);
         scatter.seed = seed;
         return scatter_placements(scatter);
       });
     }},
}};

void read_copies(Field list, Reading& reading, Placements& placements) {
  Timeline& timeline = reading.timeline;
  const Timeline::Mark start = timeline.mark();
  auto& copies = timeline.keep(Copies(list.size()));
  for (uint32_t number = 0; number < copies.size(); ++number) {
    Placement& copy = copies[number];
    copy.number = number;
    const Field item = list.item(number);
    if (!item.is_list()) {
      copy_table.read(item, reading, copy);
      continue;
    }
    const Numbers position = vector3.plain(item);
    copy.matrix = translation({position[0], position[1], position[2]});
  }
  timeline.derive(placements, timeline.has_channels_since(start),
                  [&] { placements = std::make_shared<const Copies>(copies); });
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
      const uint64_t surface = reading.parent != nullptr && reading.parent->mesh ? reading.parent->mesh->serial : 0;
      reading.read_shared(field, surface, placements, [&] {
        field.is_list() ? read_copies(field, reading, placements) : layouts.read(field, reading, placements);
      });
    }};

constinit const Custom<Placements> particles_codec{
    [](Catalogue& catalogue) { return emitter_table.type(catalogue); },
    [](Field field, Reading& reading, Placements& placements) {
      auto& emitter = reading.timeline.keep(Emitter());
      emitter_table.read(field, reading, emitter);
      reading.last_key = std::max(reading.last_key, emitter.lifetime);
      reading.timeline.add(placements, [&](const Instant& instant) {
        placements = std::make_shared<const Copies>(particle_placements(emitter, instant.time));
      });
    }};

}  // namespace limn::scene_file
