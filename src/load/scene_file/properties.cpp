#include "load/scene_file/properties.h"

#include <nlohmann/json.hpp>

#include "base/text.h"

namespace limn::scene_file {

Type Catalogue::add(const std::string& name, const std::string& description,
                    const std::function<void(Properties&)>& table) {
  if (std::ranges::count(listings, name, &Listing::name) == 0) {
    Properties properties(listings.emplace_back(Listing{name, description, {}}), *this);
    table(properties);
  }
  return {fmt::format("[{}](#{})", name, lower_case(name)), fmt::format(R"({{"$ref":"#/$defs/{}"}})", name)};
}

Properties::Properties(Field object, Reading& reading)
    : object_(object), reading_(&reading), start_(reading.timeline.mark()) {
  if (!object.is_object()) object.expected("an object");
  names_.reserve(64);
}

Properties::~Properties() { timeline().release_since(start_); }

Field Properties::take(std::string_view name) {
  names_.push_back(name);
  const Field field = object_[name];
  if (field) ++taken_;
  return field;
}

void Properties::required() {
  if (listing_ != nullptr) {
    listing_->rows.back().required = true;
    listing_->rows.back().fallback.clear();
  } else if (!object_[names_.back()]) {
    missing_ = names_.back();
  }
}

bool Properties::done() {
  if (listing_ != nullptr) return false;
  if (taken_ != object_.json()->size()) {
    for (const auto& [key, value] : object_.members()) {
      if (std::ranges::count(names_, key) > 0) continue;
      value.fail("unknown key \"{}\"; {}", key, suggestion(key, {names_.begin(), names_.end()}));
    }
  }
  if (!missing_.empty()) (void)object_.required(missing_);
  return true;
}

void Properties::at_most_one(std::initializer_list<std::string_view> names) const {
  std::string_view first;
  for (const std::string_view name : names) {
    if (!object_[name]) continue;
    if (!first.empty()) object_[name].fail(R"(give either "{}" or "{}", not both)", first, name);
    first = name;
  }
}

}  // namespace limn::scene_file
