#include <nlohmann/json.hpp>

#include "base/caps.h"
#include "base/text.h"
#include "load/json.h"

namespace limn {

bool Field::is_object() const { return *this && json_->is_object(); }
bool Field::is_list() const { return *this && json_->is_array(); }
bool Field::is_text() const { return *this && json_->is_string(); }
bool Field::is_number() const { return *this && json_->is_number(); }
bool Field::is_flag() const { return *this && json_->is_boolean(); }

Field Field::operator[](std::string_view key) const {
  if (!*this) return *this;
  if (!is_object()) expected("an object");
  const auto found = json_->find(key);
  return {document_, found == json_->end() ? nullptr : &*found};
}

Field Field::required(std::string_view key) const {
  const Field member = (*this)[key];
  if (!member) fail("\"{}\" is missing", key);
  return member;
}

Field Field::path(std::string_view keys) const {
  const size_t slash = keys.find('/');
  const Field member = (*this)[keys.substr(0, slash)];
  return !member || slash == std::string_view::npos ? member : member.path(keys.substr(slash + 1));
}

Field Field::item(size_t index) const { return {document_, index < size() ? &(*json_)[index] : nullptr}; }

size_t Field::size() const {
  if (*this && !is_list()) expected("a list");
  return *this ? json_->size() : 0;
}

std::vector<Field> Field::items() const {
  std::vector<Field> fields(size());
  for (size_t i = 0; i < fields.size(); ++i) fields[i] = {document_, &(*json_)[i]};
  return fields;
}

std::vector<std::pair<std::string_view, Field>> Field::members() const {
  if (!*this) return {};
  if (!is_object()) expected("an object");
  std::vector<std::pair<std::string_view, Field>> fields;
  for (const auto& [key, value] : json_->get_ref<const Json::object_t&>())
    fields.emplace_back(key, Field(document_, &value));
  return fields;
}

double Field::number() const {
  if (!is_number()) expected("a number");
  return json_->get<double>();
}

std::vector<double> Field::numbers(size_t count) const {
  if (!is_list() || (count != 0 && size() != count)) {
    expected(count == 0 ? "a list of numbers" : fmt::format("a list of {} numbers", count));
  }
  std::vector<double> values(size());
  for (size_t i = 0; i < values.size(); ++i) values[i] = item(i).number();
  return values;
}

int64_t Field::integer(int64_t least, int64_t most) const {
  if (!is_number() || !json_->is_number_integer() || number() < double(least) || number() > double(most)) {
    expected(fmt::format("a whole number from {} to {}", least, most));
  }
  return json_->get<int64_t>();
}

int Field::index(size_t count, std::string_view what) const {
  const int64_t value = integer(0, INT32_MAX);
  if (size_t(value) >= count) fail("index {} is past the end of {}, which has {}", value, what, count);
  return int(value);
}

const std::string& Field::text() const {
  if (!is_text()) expected("a string");
  return json_->get_ref<const std::string&>();
}

bool Field::flag() const {
  if (!is_flag()) expected("true or false");
  return json_->get<bool>();
}

std::string Field::dump() const {
  return *this ? json_->dump(-1, ' ', false, Json::error_handler_t::replace) : "nothing";
}

std::string Field::place() const { return document_->place_of(json_); }

void Field::expected(std::string_view what) const {
  constexpr size_t longest = 60;
  const std::string found = dump();
  const bool quoted_number = is_text() && parse_number<double>(trimmed(text()));
  fail("expected {}, found {}{}{}", what, found.substr(0, longest), found.size() > longest ? "..." : "",
       quoted_number ? " (a number in quotes is a string)" : "");
}

}  // namespace limn
