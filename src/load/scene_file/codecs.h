#pragma once

// A codec reads one kind of value, and gives its type and how a default is written.

#include "base/caps.h"
#include "load/scene_file/properties.h"

namespace limn::scene_file {

using Numbers = std::vector<double>;

using ReadNumbers = std::function<Numbers(Field)>;

/// For keyframes or a random range of the values that `plain` reads.
std::function<Numbers(const Instant&)> read_channel(Field field, Reading& reading, const ReadNumbers& plain,
                                                    bool may_be_quaternion);

/// Sets `value` by `store(numbers, value)`: once if `field` is a plain value, and otherwise for each frame.
template <class Value, class Store>
void read_numbers(Field field, Reading& reading, Value& value, const ReadNumbers& plain, Store store,
                  bool may_be_quaternion = false) {
  reading.timeline.cancel(value);
  if (!field.is_object()) return store(plain(field), value);
  reading.timeline.add(value, [&value, store, channel = read_channel(field, reading, plain, may_be_quaternion)](
                                  const Instant& instant) { store(channel(instant), value); });
}

/// Adds keyframes and random ranges to a schema.
Type changing(const Type& plain, Catalogue& catalogue);
bool is_changing(Field field);

Type any_of(const std::vector<Type>& types);

struct Number {
  double least = -limits::magnitude;
  double most = limits::magnitude;
  bool whole = false;
  bool fixed = false;  // takes no keyframes
  double unit = 1;     // what the file's 1 is stored as

  static constexpr double tiny = 1e-12;  // as `least`, shown as "above 0"

  [[nodiscard]] double plain(Field field) const;
  [[nodiscard]] double limit(double value) const;
  [[nodiscard]] std::string range() const;
  [[nodiscard]] std::string schema() const;
  Type type(Catalogue& catalogue) const;
  template <class Value>
  void read(Field field, Reading& reading, Value& value) const {
    const auto one = [this](Field leaf) { return Numbers{plain(leaf)}; };
    if (fixed) (void)plain(field);
    read_numbers(field, reading, value, one, [codec = *this](const Numbers& numbers, Value& target) {
      target = Value(codec.limit(numbers[0]) * codec.unit);
    });
  }
  [[nodiscard]] std::string show(double value) const { return fmt::format("{:g}", value / unit); }
};

constexpr Number any_number;
constexpr Number not_negative{0};
constexpr Number positive{Number::tiny};
constexpr Number share{0, 1};
constexpr Number stored_as_radians{.unit = pi / 180};
constexpr Number whole(double least, double most) { return {least, most, true}; }
constexpr Number fixed_whole(double least, double most) { return {least, most, true, true}; }
constexpr Number seed_number = whole(0, 9e15);

struct Vector {
  size_t width = 3;
  Number each;
  bool or_number = false;  // one number stands for all

  [[nodiscard]] Numbers plain(Field field) const;
  Type type(Catalogue& catalogue) const;
  template <class Value>
  void read(Field field, Reading& reading, Value& value) const {
    if (each.fixed) (void)plain(field);
    const auto store = [codec = each](const Numbers& numbers, Value& target) {
      for (int i = 0; i < Value::length(); ++i) target[i] = typename Value::value_type(codec.limit(numbers[i]));
    };
    read_numbers(
        field, reading, value, [this](Field leaf) { return plain(leaf); }, store);
  }
  template <int Length, class T>
  [[nodiscard]] std::string show(const glm::vec<Length, T>& value) const {
    std::string text = "[" + each.show(value[0]);
    for (int i = 1; i < Length; ++i) text += ", " + each.show(value[i]);
    return text + "]";
  }
};

constexpr Vector vector2{2, {}};
constexpr Vector vector3{3, {}};

/// Reads linear RGB, or RGBA into a vec4.
struct Color {
  static Numbers plain(Field field);
  static Type type(Catalogue& catalogue);
  static void read(Field field, Reading& reading, vec4& value);
  static void read(Field field, Reading& reading, vec3& value);
  static std::string show(const vec3& value);
};

struct Flag {
  static Type type(Catalogue& /*catalogue*/) { return {"true or false", R"({"type":"boolean"})"}; }
  static void read(Field field, Reading& /*reading*/, bool& value) { value = field.flag(); }
  static std::string show(bool value) { return value ? "true" : "false"; }
};

struct Text {
  const char* words = "string";

  [[nodiscard]] Type type(Catalogue& /*catalogue*/) const { return {words, R"({"type":"string"})"}; }
  static void read(Field field, Reading& /*reading*/, std::string& value) { value = field.text(); }
  /// Keeps the field, for a name that is looked up later.
  static void read(Field field, Reading& /*reading*/, Field& value) {
    (void)field.text();
    value = field;
  }
};

constexpr Text file_name{"file"};

/// One of some words, which are separated by bars and in the order of the enumeration's values.
struct Choice {
  std::string_view words;

  [[nodiscard]] size_t index(Field field) const;
  [[nodiscard]] std::string word(size_t index) const;
  Type type(Catalogue& catalogue) const;
  template <class Value>
  void read(Field field, Reading& /*reading*/, Value& value) const {
    value = Value(index(field));
  }
  template <class Value>
  requires std::is_enum_v<Value> || std::is_integral_v<Value>
  [[nodiscard]] std::string show(Value value) const { return json_string(word(size_t(value))); }
};

template <class Item>
struct ListOf {
  Item item;
  size_t least = 0;
  bool appends = false;  // to what an included file gave, for which room must have been reserved

  Type type(Catalogue& catalogue) const {
    const Type each = item.type(catalogue);
    return {"list of " + each.words, fmt::format(R"({{"type":"array","minItems":{},"items":{}}})", least, each.schema)};
  }
  template <class Value>
  void read(Field field, Reading& reading, std::vector<Value>& values) const {
    if (field.size() < least) field.expected(fmt::format("a list of at least {}", least));
    if (!appends) {
      reading.timeline.cancel(values.data(), values.data() + values.size());
      values.clear();
    }
    expect(values.empty() || values.capacity() >= values.size() + field.size(), "a list's items never move");
    values.reserve(values.size() + field.size());
    for (const Field each : field.items()) item.read(each, reading, values.emplace_back());
  }
};

template <class Item>
constexpr ListOf<Item> list_of(const Item& item, size_t least = 0) {
  return {item, least, false};
}

template <class Item>
constexpr ListOf<Item> more_of(const Item& item) {
  return {item, 0, true};
}

template <class Item>
struct ByName {
  Item item;

  Type type(Catalogue& catalogue) const {
    const Type each = item.type(catalogue);
    return {"names to " + each.words, fmt::format(R"({{"type":"object","additionalProperties":{}}})", each.schema)};
  }
  template <class Value>
  void read(Field field, Reading& reading, std::map<std::string, Value>& values) const {
    for (const auto& [name, each] : field.members()) item.read(each, reading, values[std::string(name)]);
  }
};

template <class Item>
constexpr ByName<Item> by_name(const Item& item) {
  return {item};
}

template <class Value>
struct Table {
  const char* name;
  const char* description;
  void (*properties)(Properties&, Value&);

  Type type(Catalogue& catalogue) const {
    return catalogue.add(name, description, [this](Properties& listing) {
      Value defaults{};
      properties(listing, defaults);
    });
  }
  void read(Field field, Reading& reading, Value& value) const {
    Properties members(field, reading);
    properties(members, value);
    members.done();
  }
};

/// A table that may also be `true`, for its defaults, or `false`.
template <class Value>
struct Switch {
  static constexpr bool reads_optional = true;
  Table<Value> table;

  Type type(Catalogue& catalogue) const { return any_of({Flag::type(catalogue), table.type(catalogue)}); }
  void read(Field field, Reading& reading, std::optional<Value>& value) const {
    if (!value) value.emplace();
    if (!field.is_flag()) return table.read(field, reading, *value);
    if (!field.flag()) reading.timeline.replace(value, std::nullopt);
  }
};

/// One of several tables, chosen by the member "type".
template <class Value>
struct Tagged {
  std::vector<Table<Value>> tables;

  Type type(Catalogue& catalogue) const {
    std::vector<Type> types;
    for (const Table<Value>& table : tables) {
      types.push_back(catalogue.add(table.name, table.description, [&](Properties& listing) {
        Value defaults{};
        run(table, listing, defaults);
      }));
    }
    return any_of(types);
  }
  void read(Field field, Reading& reading, Value& value) const {
    std::string words;
    for (const Table<Value>& table : tables) words += (words.empty() ? "" : "|") + std::string(table.name);
    Properties members(field, reading);
    run(tables[Choice{words}.index(field.required("type"))], members, value);
    members.done();
  }

 private:
  static void run(const Table<Value>& table, Properties& members, Value& value) {
    int only = 0;
    members("type", only, Choice{table.name}, "Selects this kind.");
    members.required();
    table.properties(members, value);
  }
};

/// For a value with several spellings.
template <class Value>
struct Custom {
  Type (*type)(Catalogue&);
  void (*read)(Field, Reading&, Value&);
};

}  // namespace limn::scene_file
