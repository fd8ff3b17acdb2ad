#pragma once

#include <functional>

#include "base/files.h"

// The layer of PLY that knows elements and properties, but not what they mean.
namespace limn::ply {

enum class Type { Int8, Uint8, Int16, Uint16, Int32, Uint32, Float32, Float64 };

struct Property {
  std::string name;  // in lower case
  Type type = Type::Float32;
  bool is_list = false;
  Type length_type = Type::Uint8;
};

struct Element {
  std::string name;
  size_t count = 0;
  std::vector<Property> properties;

  /// The index of the first of these properties that it has, or -1.
  [[nodiscard]] int find(std::initializer_list<std::string_view> names, bool is_list = false) const;
};

/// One item of an element, by the properties' indices.
struct Record {
  std::vector<double> numbers;
  std::vector<std::vector<double>> lists;
};

class Reader {
 public:
  /// Reads the header. `file` must outlive it.
  explicit Reader(ByteView file);

  [[nodiscard]] const std::vector<Element>& elements() const { return elements_; }
  [[nodiscard]] const std::vector<std::string>& texture_files() const { return texture_files_; }
  /// Must be called for each element in turn.
  /// The count in the header, as far as what is left of the file bears it out.
  [[nodiscard]] size_t likely_count(const Element& element) const { return std::min(element.count, rest_.size() / 12); }
  void read(const Element& element, const std::function<void(const Record&)>& visit);

 private:
  enum class Format { Text, LittleEndian, BigEndian };

  void read_statement(std::string_view line);
  template <class Stored>
  double take_binary();
  double take_text();
  double take(Type type);

  std::string_view rest_;
  Format format_ = Format::Text;
  std::vector<Element> elements_;
  std::vector<std::string> texture_files_;
};

}  // namespace limn::ply
