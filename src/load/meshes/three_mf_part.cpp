#include "load/meshes/three_mf_part.h"

#include "image/srgb.h"
#include "load/meshes/words.h"
#include "load/xml.h"

namespace limn::three_mf {
namespace {

[[noreturn]] void fail_attribute(const XmlTag& tag, std::string_view name, std::string_view expected) {
  bad_input("the {} of a {} is \"{}\", which is not {}", name, tag.name, tag[name].substr(0, 40), expected);
}

double real(const XmlTag& tag, std::string_view name) {
  const std::optional<double> value = parse_real(trimmed(tag[name]));
  if (!value) fail_attribute(tag, name, "a number");
  return *value;
}

uint32_t whole(const XmlTag& tag, std::string_view name, std::optional<uint32_t> fallback = std::nullopt) {
  const std::string_view text = trimmed(tag[name]);
  const std::optional<uint32_t> value = text.empty() ? fallback : parse_number<uint32_t>(text);
  if (!value) fail_attribute(tag, name, "a whole number");
  return *value;
}

std::vector<double> reals(const XmlTag& tag, std::string_view name) {
  std::vector<double> values;
  std::string_view text = tag[name];
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text)) {
    const std::optional<double> value = parse_real(word);
    if (!value || !std::isfinite(*value)) fail_attribute(tag, name, "a list of numbers");
    values.push_back(*value);
  }
  return values;
}

vec4 color(const XmlTag& tag, std::string_view name) {
  const std::string_view text = trimmed(tag[name]);
  uint32_t bits = 0;
  const bool is_color = (text.size() == 7 || text.size() == 9) &&
                        std::from_chars(text.begin() + 1, text.end(), bits, 16).ptr == text.end();
  if (!is_color) fail_attribute(tag, name, "a colour");
  if (text.size() == 7) bits = bits << 8 | 255;
  return {srgb_to_linear(vec3(bits >> 24, bits >> 16 & 255, bits >> 8 & 255) / 255.0F), float(bits & 255) / 255};
}

Reference reference(const XmlTag& tag) {
  Reference made{.part = std::string(tag["path"]), .object = std::string(tag["objectid"])};
  const std::vector<double> numbers = reals(tag, "transform");
  if (!numbers.empty() && numbers.size() != 12) fail_attribute(tag, "transform", "12 numbers");
  for (int i = 0; i < int(numbers.size()); ++i) made.matrix[i / 3][i % 3] = numbers[i];
  return made;
}

TextureFile texture_file(const XmlTag& tag) {
  const auto wrap = [](std::string_view style) {
    if (style == "mirror") return Wrap::Mirror;
    return style == "clamp" || style == "none" ? Wrap::Clamp : Wrap::Repeat;
  };
  const Filter filter = tag["filter"] == "nearest" ? Filter::Nearest : Filter::Linear;
  return {.path = std::string(tag["path"]),
          .sampling = {.wrap_u = wrap(tag["tilestyleu"]), .wrap_v = wrap(tag["tilestylev"]), .magnify = filter}};
}

class PartReader {
 public:
  Part read(ByteView xml) {
    read_xml(xml, [&](const XmlTag& tag) { start(tag); });
    return std::move(part_);
  }

 private:
  void start(const XmlTag& tag) {
    if (tag.name == "triangle") return add_triangle(tag);
    // A slice has vertices too, without a z.
    if (tag.name == "vertex" && !tag["z"].empty())
      return object_->mesh.positions.push_back(object_->origin.local({real(tag, "x"), real(tag, "y"), real(tag, "z")}));
    if (tag.name == "model" && !tag["unit"].empty()) part_.unit = metres_in(tag["unit"]);
    if (tag.name == "component") object_->components.push_back(reference(tag));
    if (tag.name == "item") part_.build.push_back(reference(tag));
    if (tag.name == "texture2d") part_.textures[whole(tag, "id")] = texture_file(tag);
    if (tag.name == "object") start_object(tag);
    start_property(tag);
  }

  void start_object(const XmlTag& tag) {
    object_ = &part_.objects[std::string(tag["id"])];
    object_->name = tag["name"];
    object_->is_printed = tag["type"] != "other";  // slicers keep their modifiers so
    default_paint_ = {.group = whole(tag, "pid", 0), .indices = uvec3(whole(tag, "pindex", 0))};
  }

  void add_triangle(const XmlTag& tag) {
    const uvec3 face(whole(tag, "v1"), whole(tag, "v2"), whole(tag, "v3"));
    const size_t count = object_->mesh.positions.size();
    if (largest(face) >= count) bad_input("a triangle uses vertex {}, but there are {}", largest(face), count);
    object_->mesh.faces.push_back(face);
    Paint& paint = object_->paints.emplace_back(default_paint_);
    if (tag["p1"].empty()) return;
    const uint32_t first = whole(tag, "p1");
    paint = {.group = whole(tag, "pid", paint.group),
             .indices = {first, whole(tag, "p2", first), whole(tag, "p3", first)}};
  }

  void start_property(const XmlTag& tag) {
    static constexpr std::array groups = {"basematerials", "colorgroup", "texture2dgroup", "multiproperties",
                                          "compositematerials"};
    if (std::ranges::count(groups, tag.name) > 0) {
      group_ = &(part_.groups[whole(tag, "id")] = {});
      group_->texture = whole(tag, "texid", 0);
      members_ = reals(tag, tag.name == "multiproperties" ? "pids" : "matindices");
      mixed_ = whole(tag, "matid", 0);
      if (tag.name == "multiproperties" && !members_.empty()) group_->top_layer = index_from(members_.back());
    }
    if (tag.name == "base") group_->names.emplace_back(tag["name"]);
    if (tag.name == "base" || tag.name == "color")
      group_->colors.push_back(color(tag, tag.name == "base" ? "displaycolor" : "color"));
    if (tag.name == "tex2coord") group_->uvs.emplace_back(real(tag, "u"), 1 - real(tag, "v"));
    if (tag.name == "composite") group_->colors.push_back(mixture(reals(tag, "values")));
    if (tag.name != "multi") return;
    std::vector<double> indices = reals(tag, "pindices");
    indices.resize(std::max<size_t>(members_.size(), 1));
    group_->top_indices.push_back(index_from(indices.back()));
  }

  static uint32_t index_from(double number) { return uint32_t(std::clamp(number, 0.0, 4e9)); }

  vec4 mixture(const std::vector<double>& shares) {
    const std::vector<vec4>& bases = part_.groups[mixed_].colors;
    vec4 sum(0);
    for (size_t i = 0; i < std::min(shares.size(), members_.size()); ++i) {
      if (index_from(members_[i]) < bases.size())
        sum += vec4(vec3(bases[index_from(members_[i])]), 1) * float(shares[i]);
    }
    return sum.a > 0 ? sum / sum.a : vec4(1);
  }

  Part part_;
  Object stray_object_;  // these two take what lies outside any
  PropertyGroup stray_group_;
  Object* object_ = &stray_object_;
  PropertyGroup* group_ = &stray_group_;
  Paint default_paint_;
  std::vector<double> members_;  // the layers or the materials that the group joins
  uint32_t mixed_ = 0;           // the base materials that a composite mixes
};

}  // namespace

Part read_part(ByteView xml) { return PartReader().read(xml); }

double metres_in(std::string_view unit) {
  static const std::map<std::string_view, double> units = {{"micron", 1e-6}, {"millimeter", 1e-3}, {"centimeter", 1e-2},
                                                           {"inch", 0.0254}, {"foot", 0.3048},     {"feet", 0.3048},
                                                           {"meter", 1}};
  const auto found = units.find(unit);
  if (found == units.end()) bad_input("\"{}\" is not a unit of length", unit.substr(0, 40));
  return found->second;
}

}  // namespace limn::three_mf
