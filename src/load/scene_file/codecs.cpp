#include "load/scene_file/codecs.h"

#include "base/text.h"
#include "image/srgb.h"

namespace limn::scene_file {
namespace {

std::optional<Numbers> color_from_text(std::string_view written) {
  static const std::map<std::string, std::string> named = {
      {"black", "000"},     {"white", "fff"},     {"gray", "808080"}, {"grey", "808080"},
      {"red", "f00"},       {"green", "008000"},  {"blue", "00f"},    {"yellow", "ff0"},
      {"orange", "ffa500"}, {"purple", "800080"}, {"cyan", "0ff"},    {"magenta", "f0f"}};
  std::string text = lower_case(std::string(trimmed(written)));
  if (named.contains(text)) text = named.at(text);
  if (text.starts_with('#')) text.erase(0, 1);
  const size_t digits = text.size() > 4 ? 2 : 1;
  if (text.size() != 3 * digits && text.size() != 4 * digits) return std::nullopt;
  Numbers color(4, 1);
  for (size_t i = 0; i < text.size() / digits; ++i) {
    unsigned value = 0;
    const char* start = &text[i * digits];
    if (std::from_chars(start, start + digits, value, 16).ptr != start + digits) return std::nullopt;
    const float encoded = float(value) / (digits == 1 ? 15.0F : 255.0F);
    color[i] = i < 3 ? srgb_to_linear(encoded) : encoded;
  }
  return color;
}

}  // namespace

Type any_of(const std::vector<Type>& types) {
  std::vector<std::string> words;
  std::vector<std::string> schemas;
  for (const Type& type : types) {
    words.push_back(type.words);
    schemas.push_back(type.schema);
  }
  return {join(words, types.size() > 2 ? ", " : " or "), fmt::format(R"({{"anyOf":[{}]}})", join(schemas))};
}

double Number::plain(Field field) const {
  const double value = field.number();
  if (value != limit(value))
    field.expected((whole ? "a whole number" : "a number") + (range().empty() ? " of a sane size" : range()));
  return value;
}

double Number::limit(double value) const { return std::clamp(whole ? std::round(value) : value, least, most); }

std::string Number::range() const {
  if (most >= limits::magnitude) {
    if (least == tiny) return " above 0";
    return least <= -limits::magnitude ? "" : fmt::format(" from {}", least);
  }
  return fmt::format(" from {} to {}", least, most);
}

std::string Number::schema() const {
  return fmt::format(R"({{"type":"{}","minimum":{},"maximum":{}}})", whole ? "integer" : "number", least, most);
}

Type Number::type(Catalogue& catalogue) const {
  const Type plain_type{(whole ? "whole number" : "number") + range(), schema()};
  return fixed ? plain_type : changing(plain_type, catalogue);
}

Numbers Vector::plain(Field field) const {
  if (or_number && field.is_number()) return Numbers(width, each.plain(field));  // NOLINT(*-braced-init-list)
  Numbers numbers = field.numbers(width);
  for (const Field item : field.items()) (void)each.plain(item);
  return numbers;
}

Type Vector::type(Catalogue& catalogue) const {
  Type plain_type{fmt::format("{} {}numbers{}", width, each.whole ? "whole " : "", each.range()),
                  fmt::format(R"({{"type":"array","minItems":{0},"maxItems":{0},"items":{1}}})", width, each.schema())};
  if (or_number) plain_type = any_of({plain_type, {"one for all", each.schema()}});
  return each.fixed ? plain_type : changing(plain_type, catalogue);
}

Numbers Color::plain(Field field) {
  if (field.is_text()) {
    if (const std::optional<Numbers> color = color_from_text(field.text())) return *color;
  } else if (field.is_list() && (field.size() == 3 || field.size() == 4)) {
    Numbers color = Vector{field.size(), not_negative}.plain(field);
    color.resize(4, 1);
    return color;
  }
  field.expected(R"(a colour: "#rgb", "#rrggbb" or linear [r, g, b])");
}

Type Color::type(Catalogue& catalogue) {
  return changing(
      {"colour", R"({"type":["string","array"],"minItems":3,"maxItems":4,"items":{"type":"number","minimum":0}})"},
      catalogue);
}

void Color::read(Field field, Reading& reading, vec4& value) {
  read_numbers(field, reading, value, plain, [](const Numbers& color, vec4& target) {
    target = glm::max(vec4(color[0], color[1], color[2], std::min(color[3], 1.0)), 0.0F);
  });
}

void Color::read(Field field, Reading& reading, vec3& value) {
  read_numbers(field, reading, value, plain, [field](const Numbers& color, vec3& target) {
    if (float(color[3]) < 1) field.fail("this colour cannot have alpha; a material has \"opacity\" for that");
    target = glm::max(vec3(color[0], color[1], color[2]), 0.0F);
  });
}

std::string Color::show(const vec3& value) {
  const Rgba8 bytes = to_rgba8(vec4(value, 1), srgb_tables());
  return fmt::format("\"#{:02x}{:02x}{:02x}\"", bytes.r, bytes.g, bytes.b);
}

size_t Choice::index(Field field) const {
  const std::vector<std::string_view> all = split(words, "|");
  const std::string typed = lower_case(field.text());
  const auto found = std::ranges::find(all, typed, [](std::string_view word) { return lower_case(std::string(word)); });
  if (found == all.end())
    field.fail("unknown value \"{}\"; {}", field.text(), suggestion(typed, {all.begin(), all.end()}));
  return found - all.begin();
}

std::string Choice::word(size_t index) const { return std::string(split(words, "|")[index]); }

Type Choice::type(Catalogue& /*catalogue*/) const {
  const std::string all(words);
  return {"`" + replace_all(all, "|", "`, `") + "`",
          fmt::format(R"({{"enum":["{}"]}})", replace_all(all, "|", "\",\""))};
}

}  // namespace limn::scene_file
