#include <nlohmann/json.hpp>

#include <sstream>

#include "base/caps.h"
#include "base/text.h"
#include "load/json.h"

namespace limn {
namespace {

std::string pointer_step(const std::string& key) { return "/" + replace_all(replace_all(key, "~", "~0"), "/", "~1"); }

/// Builds the tree from nlohmann's events. It can also stop at the value that `wanted` points to, to find its line.
class Builder : public nlohmann::json_sax<Json> {
 public:
  Builder(const std::string& text, std::optional<std::string> wanted = {})
      : text_(text), stream_(text), wanted_(std::move(wanted)) {}

  bool parse() { return Json::sax_parse(stream_, this, Json::input_format_t::json, true, true); }
  Json& root() { return root_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

  /// Of the last thing that was read, apart from blanks that the parser looked ahead at.
  size_t line() {
    const std::string_view read = consumed();
    return 1 + std::ranges::count(read.substr(0, read.find_last_not_of(" \t\r\n") + 1), '\n');
  }

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(int64_t value) override { return add(value); }
  bool number_unsigned(uint64_t value) override { return add(value); }
  bool number_float(double value, const std::string& /*text*/) override {
    return std::abs(value) < 0x1p53 && value == std::trunc(value) ? add(int64_t(value)) : add(value);
  }
  bool string(std::string& value) override { return add(std::move(value)); }
  bool binary(Json::binary_t& /*value*/) override { return false; }
  bool start_object(size_t /*size*/) override { return add(Json::object()); }
  bool start_array(size_t /*size*/) override { return add(Json::array()); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    if (open_.back().value->contains(name)) return stop(fmt::format("the key \"{}\" appears twice", name));
    open_.back().key = std::move(name);
    return true;
  }

  bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view read = consumed();
    if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff"))
      return stop("the file is UTF-16; save it as UTF-8");
    if (trimmed(text_).empty()) return stop("the file is empty");
    if ((read.ends_with('}') || read.ends_with(']')) && trimmed(read.substr(0, read.size() - 1)).ends_with(',')) {
      return stop(fmt::format("a trailing comma before '{}'; remove it", read.back()));
    }
    const std::string_view message = error.what();
    const size_t cause = message.find(" - ");
    const std::string_view text = message.substr(cause == std::string_view::npos ? message.find(']') + 2 : cause + 3);
    if (text.find("UTF-8") != std::string_view::npos) return stop("the text is not UTF-8; save it as UTF-8");
    return stop(fmt::format("not valid JSON: {}", text.substr(0, 160)));
  }

 private:
  struct Open {
    Json* value;
    std::string key;
  };

  std::string_view consumed() {
    return std::string_view(text_).substr(0, stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
  }

  bool stop(std::string problem) {
    problem_ = std::move(problem);
    return false;
  }

  bool add(Json value) {
    Json* slot = &root_;
    if (!open_.empty()) {
      Json& parent = *open_.back().value;
      slot = parent.is_array() ? &parent.emplace_back() : &parent[open_.back().key];
    }
    *slot = std::move(value);
    if (wanted_ && pointer() == *wanted_) return false;
    if (slot->is_structured()) open_.push_back({slot, {}});
    return open_.size() <= limits::json_depth || stop(fmt::format("nested deeper than {}", limits::json_depth));
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  [[nodiscard]] std::string pointer() const {
    std::string steps;
    for (const Open& open : open_)
      steps += pointer_step(open.value->is_array() ? std::to_string(open.value->size() - 1) : open.key);
    return steps;
  }

  const std::string& text_;
  std::istringstream stream_;
  std::optional<std::string> wanted_;
  Json root_;
  std::vector<Open> open_;
  std::string problem_;
};

std::optional<std::string> find_pointer(const Json& tree, const Json* value) {
  if (&tree == value) return "";
  if (!tree.is_structured()) return std::nullopt;
  for (const auto& child : tree.items()) {
    if (const auto rest = find_pointer(child.value(), value)) return pointer_step(child.key()) + *rest;
  }
  return std::nullopt;
}

std::optional<std::string> drop_nulls_in(Json& tree) {
  std::optional<std::string> first;
  size_t index = 0;
  for (auto child = tree.begin(); child != tree.end(); ++index) {
    const bool is_member = tree.is_object();
    const bool is_free = is_member && child.key() == "extras";
    const bool is_dropped = is_member && child->is_null();
    const std::optional<std::string> rest =
        is_dropped ? "" : (child->is_structured() && !is_free ? drop_nulls_in(*child) : std::nullopt);
    if (rest && !first && !is_free) first = pointer_step(is_member ? child.key() : std::to_string(index)) + *rest;
    child = is_dropped ? tree.erase(child) : std::next(child);
  }
  return first;
}

}  // namespace

std::optional<std::string> Document::drop_nulls() {
  return text_.find("null") != std::string::npos && root_->is_structured() ? drop_nulls_in(*root_) : std::nullopt;
}

Document::Document(std::string text, Path file, bool has_lines)
    : text_(std::move(text)), file_(std::move(file)), has_lines_(has_lines) {
  Builder builder(text_);
  if (!builder.parse())
    bad_input("{}{}: {}", file_.string(), has_lines ? fmt::format(": line {}", builder.line()) : "", builder.problem());
  root_ = std::make_unique<Json>(std::move(builder.root()));
}

Document::~Document() = default;

void Document::set(const std::string& pointer, const std::string& json, const std::string& origin) {
  Builder builder(json);
  if (!builder.parse()) bad_input("{}: {}", origin, builder.problem());
  if (!pointer.starts_with('/'))
    bad_input("{}: a JSON pointer starts with a slash, as in /{}", origin, replace_all(pointer, ".", "/"));
  const std::vector<std::string_view> steps = split(std::string_view(pointer).substr(1), "/");
  if (steps.size() > limits::json_depth) bad_input("{}: nested deeper than {}", origin, limits::json_depth);
  Json* value = root_.get();
  std::string reached;
  std::string first_made;
  for (const std::string_view step : steps) {
    std::string key = replace_all(replace_all(std::string(step), "~1", "/"), "~0", "~");
    const std::optional<size_t> index = key == "-" ? value->size() : parse_number<size_t>(key);
    if (!value->is_structured()) *value = index ? Json::array() : Json::object();
    if (value->is_array()) {
      if (!index || *index > value->size()) {
        bad_input("{}: {} is a list of {}, so \"{}\" is not in it", origin, reached, value->size(), key);
      }
      key = std::to_string(*index);
    }
    value = value->is_array() ? &(*value)[index.value_or(0)] : &(*value)[key];
    reached += pointer_step(key);
    if (value->is_null() && first_made.empty()) first_made = reached;
  }
  *value = std::move(builder.root());
  origins_.emplace_back(first_made, origin);
  origins_.emplace_back(reached, origin);
}

void Document::add_object(const std::string& model, const std::string& name, const std::string& label) {
  Json& object = (*root_)["objects"].emplace_back(Json{{"model", model}, {"name", name}});
  if (!label.empty()) object["class"] = label;
}

std::string Document::place_of(const Json* value) const {
  std::string pointer = find_pointer(*root_, value).value_or("");
  for (auto origin = origins_.rbegin(); origin != origins_.rend(); ++origin) {
    if (origin->first.empty() || !(pointer + "/").starts_with(origin->first + "/")) continue;
    return fmt::format("{}: {}", origin->second, pointer);
  }
  if (file_.empty()) return pointer;
  Builder search(text_, pointer);
  const std::string line = !has_lines_ || search.parse() ? "" : fmt::format(": line {}", search.line());
  return fmt::format("{}{}{}{}", file_.string(), line, pointer.empty() ? "" : ": ", pointer);
}

void each_string(std::string_view text, const std::function<void(const std::string&, const std::string&)>& visit) {
  std::string key;
  const auto on_event = [&](int /*depth*/, Json::parse_event_t event, const Json& value) {
    if (event == Json::parse_event_t::key) key = value;
    if (event == Json::parse_event_t::value && value.is_string()) visit(key, value);
    return event == Json::parse_event_t::key || event == Json::parse_event_t::object_start ||
           event == Json::parse_event_t::array_start;  // nothing is kept
  };
  const Json discarded = Json::parse(text, on_event, false, true);
}

std::string json_string(std::string_view text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_or_word(const std::string& text) {
  const bool meant_as_json = text.starts_with('[') || text.starts_with('{');
  return meant_as_json || Json::accept(text) ? text : json_string(text);
}

}  // namespace limn
