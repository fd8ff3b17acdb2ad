#include "load/meshes/ply_records.h"

#include <array>
#include <bit>
#include <cstring>

#include "base/error.h"
#include "load/meshes/words.h"

namespace limn::ply {
namespace {

Type type_named(std::string_view word) {
  static constexpr std::array<std::string_view, 16> names = {"char",   "int8",    "uchar",  "uint8",  "short", "int16",
                                                             "ushort", "uint16",  "int",    "int32",  "uint",  "uint32",
                                                             "float",  "float32", "double", "float64"};
  const auto* found = std::ranges::find(names, lower_case(std::string(word)));
  if (found == names.end()) bad_input("the PLY header has a property of unknown type \"{}\"", word.substr(0, 40));
  return Type((found - names.begin()) / 2);
}

[[noreturn]] void fail_short() { bad_input("the file is cut short or damaged"); }

}  // namespace

int Element::find(std::initializer_list<std::string_view> names, bool is_list) const {
  for (const std::string_view wanted : names) {
    const auto found = std::ranges::find(properties, wanted, &Property::name);
    if (found != properties.end() && found->is_list == is_list) return int(found - properties.begin());
  }
  return -1;
}

Reader::Reader(ByteView file) : rest_(text_of(file)) {
  const std::string_view whole = rest_;
  if (lower_case(std::string(trimmed(take_line(rest_)))) != "ply") bad_input("it does not start with \"ply\"");
  const bool lines_end_with_return = whole[rest_.data() - whole.data() - 1] == '\r';
  for (;;) {
    if (rest_.empty()) bad_input("the PLY header has no end_header");
    const std::string_view line = take_line(rest_);
    if (trimmed(line) != "end_header") {
      read_statement(line);
      continue;
    }
    // The data may start with the byte of a line feed.
    if (lines_end_with_return)
      rest_ = whole.substr(std::min<size_t>(line.data() + line.size() + 1 - whole.data(), whole.size()));
    return;
  }
}

void Reader::read_statement(std::string_view line) {
  const std::string_view keyword = take_word(line);
  if (keyword.find("\u00a0") != std::string_view::npos && !keyword.starts_with("comment"))
    bad_input("the PLY header has a no-break space in \"{}\"; write a plain one", keyword.substr(0, 60));
  const std::string first = lower_case(std::string(take_word(line)));
  if (keyword == "comment" && first == "texturefile") texture_files_.emplace_back(trimmed(line));
  if (keyword == "format" && first != "ascii")
    format_ = first == "binary_big_endian" ? Format::BigEndian : Format::LittleEndian;
  if (keyword == "element")
    elements_.push_back(
        {.name = first, .count = parse_number<size_t>(take_word(line)).value_or(SIZE_MAX), .properties = {}});
  if (keyword != "property" || elements_.empty()) return;
  Property& property = elements_.back().properties.emplace_back();
  property.is_list = first == "list";
  if (property.is_list) property.length_type = type_named(take_word(line));
  property.type = type_named(property.is_list ? take_word(line) : first);
  property.name = lower_case(std::string(take_word(line)));
}

template <class Stored>
double Reader::take_binary() {
  std::array<char, sizeof(Stored)> bytes;
  if (rest_.size() < bytes.size()) fail_short();
  std::memcpy(bytes.data(), rest_.data(), bytes.size());
  rest_.remove_prefix(bytes.size());
  if (format_ == Format::BigEndian) std::ranges::reverse(bytes);
  return std::bit_cast<Stored>(bytes);
}

double Reader::take_text() {
  const std::string_view word = take_word(rest_);
  if (word.empty()) fail_short();
  // With no lines to go by, a comma could as well stand between two numbers.
  const std::optional<double> value = word.find(',') == std::string_view::npos ? parse_real(word) : std::nullopt;
  if (!value) bad_input("\"{}\" is not a number", word.substr(0, 20));
  return *value;
}

inline double Reader::take(Type type) {
  if (format_ == Format::Text) return take_text();
  switch (type) {
    case Type::Int8: return take_binary<int8_t>();
    case Type::Uint8: return take_binary<uint8_t>();
    case Type::Int16: return take_binary<int16_t>();
    case Type::Uint16: return take_binary<uint16_t>();
    case Type::Int32: return take_binary<int32_t>();
    case Type::Uint32: return take_binary<uint32_t>();
    case Type::Float32: return take_binary<float>();
    default: return take_binary<double>();
  }
}

void Reader::read(const Element& element, const std::function<void(const Record&)>& visit) {
  if (element.count > rest_.size())
    bad_input("the file is cut short or damaged: the header promises {} of \"{}\"", element.count, element.name);
  const size_t width = element.properties.size();
  Record record{.numbers = std::vector<double>(width), .lists = std::vector<std::vector<double>>(width)};
  for (size_t index = 0; index < element.count && width > 0; ++index) try {
      for (size_t i = 0; i < width; ++i) {
        const Property& property = element.properties[i];
        if (!property.is_list) {
          record.numbers[i] = take(property.type);
          continue;
        }
        const double length = take(property.length_type);
        if (!(length >= 0 && length <= double(rest_.size()))) fail_short();
        record.lists[i].resize(size_t(length));
        for (double& value : record.lists[i]) value = take(property.type);
      }
      visit(record);
    } catch (const Error& error) {
      fail(error.status(), "{} {} of {}: {}", element.name, index, element.count, error.what());
    }
}

}  // namespace limn::ply
