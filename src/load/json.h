#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <memory>
#include <optional>

#include "base/error.h"
#include "base/files.h"

namespace limn {

using Json = nlohmann::json;
class Document;

/// A value in a document, or the absence of one. Each reader checks the type, and fails with the file, the line and
/// the JSON pointer.
class Field {
 public:
  Field() = default;
  Field(const Document* document, const Json* json) : document_(document), json_(json) {}

  explicit operator bool() const { return json_ != nullptr; }
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_list() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_flag() const;

  /// Absent if this or the member is.
  Field operator[](std::string_view key) const;
  [[nodiscard]] Field required(std::string_view key) const;
  /// Follows keys that are separated by slashes.
  [[nodiscard]] Field path(std::string_view keys) const;
  [[nodiscard]] Field item(size_t index) const;
  // These three are empty for an absent field.
  [[nodiscard]] size_t size() const;
  [[nodiscard]] std::vector<Field> items() const;
  [[nodiscard]] std::vector<std::pair<std::string_view, Field>> members() const;

  [[nodiscard]] double number() const;
  [[nodiscard]] double number_or(double fallback) const { return *this ? number() : fallback; }
  /// A list of exactly `count` numbers, or of any length if `count` is 0.
  [[nodiscard]] std::vector<double> numbers(size_t count = 0) const;
  [[nodiscard]] int64_t integer(int64_t least, int64_t most) const;
  /// An index into `count` things that are called `what`.
  [[nodiscard]] int index(size_t count, std::string_view what) const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::string text_or(const std::string& fallback) const { return *this ? text() : fallback; }
  [[nodiscard]] bool flag() const;

  [[nodiscard]] std::string dump() const;
  [[nodiscard]] const Json* json() const { return json_; }
  [[nodiscard]] const Document& document() const { return *document_; }

  /// Searches the document, so it is for messages only.
  [[nodiscard]] std::string place() const;
  [[noreturn]] void expected(std::string_view what) const;
  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    bad_input("{}: {}", place(), fmt::format(format, std::forward<Args>(args)...));
  }
  /// Runs `work`, and blames this field for any failure.
  template <class Work>
  auto blame(const Work& work) const {
    try {
      return work();
    } catch (const Error& error) {
      limn::fail(error.status(), "{}: {}", place(), error.what());
    }
  }

 private:
  const Document* document_ = nullptr;
  const Json* json_ = nullptr;
};

/// Parsed JSON that remembers where it came from. Comments are allowed, duplicate keys are not, and whole numbers are
/// integers however they are written.
class Document {
 public:
  /// Without `has_lines`, messages name no line, as `file` does that itself.
  Document(std::string text, Path file, bool has_lines = true);
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;
  ~Document();

  [[nodiscard]] Field root() const { return {this, root_.get()}; }
  [[nodiscard]] const Path& file() const { return file_; }

  /// Sets a value, making missing parents. A last step of "-" appends. Messages about it will name `origin`.
  void set(const std::string& pointer, const std::string& json, const std::string& origin);
  /// Appends a model to "objects". The name of a file need not be UTF-8, so it cannot go through `set`.
  void add_object(const std::string& model, const std::string& name, const std::string& label);
  /// Removes the members whose value is null, but for those in "extras". Returns the pointer of the first.
  std::optional<std::string> drop_nulls();
  [[nodiscard]] std::string place_of(const Json* value) const;

 private:
  std::string text_;
  Path file_;
  bool has_lines_;
  std::unique_ptr<Json> root_;
  std::vector<std::pair<std::string, std::string>> origins_;  // by pointer
};

/// Calls `visit` with each string value and the last key before it, as far as the text is JSON.
void each_string(std::string_view text, const std::function<void(const std::string&, const std::string&)>& visit);

/// `text` as a JSON string.
std::string json_string(std::string_view text);

/// `text` itself if it is JSON, and otherwise as a string.
std::string json_or_word(const std::string& text);

}  // namespace limn
