#pragma once

// A table is a function that names each property once, with its value, its codec and its description. Run on a JSON
// object, it reads the values. Run on nothing, it lists itself, and the schema and the reference page follow from that.
// A table runs once. What it works out from values that may have keyframes goes in `derive`, which runs for each frame.

#include <deque>

#include "load/scene_file/reading.h"

namespace limn::scene_file {

struct Type {
  std::string words;   // for the reference, in Markdown
  std::string schema;  // JSON
};

struct Row {
  std::string name;
  Type type;
  std::string fallback;  // the default as JSON, or empty if the description tells it
  std::string description;
  bool required = false;
};

struct Listing {
  std::string name;
  std::string description;
  std::vector<Row> rows;
};

class Properties;

/// Every table that has been met, in that order.
struct Catalogue {
  std::deque<Listing> listings;

  /// Lists a table unless it is known, and returns the type that refers to it.
  Type add(const std::string& name, const std::string& description, const std::function<void(Properties&)>& table);
};

template <class T>
constexpr bool is_optional = false;
template <class T>
constexpr bool is_optional<std::optional<T>> = true;

class Properties {
 public:
  Properties(Field object, Reading& reading);
  Properties(Listing& listing, Catalogue& catalogue) : listing_(&listing), catalogue_(&catalogue) {}
  Properties(const Properties&) = delete;
  Properties& operator=(const Properties&) = delete;
  ~Properties();

  /// A variable for a number, vector or colour that is not stored as it is read. A local one would not outlive the
  /// table.
  template <class Value>
  Value& keep(Value value) {
    return timeline().keep(std::move(value));
  }
  /// Runs `work` now, and again for each frame if anything that this table has read so far changes. It sets `target`,
  /// and may refer to the table's value and to what is kept, but not to this object. It does not run for a listing.
  template <class Value, class Work>
  void derive(const Value& target, Work work) {
    if (listing_ == nullptr) timeline().derive(target, is_changing(), std::move(work));
  }
  [[nodiscard]] bool is_changing() { return timeline().has_channels_since(start_); }
  Timeline& timeline() { return reading_ != nullptr ? reading_->timeline : listing_timeline_; }

  /// One property. What `value` holds beforehand is the default.
  template <class Value, class Codec>
  void operator()(std::string_view name, Value& value, const Codec& codec, std::string_view description) {
    if (listing_ != nullptr) {
      Row row{std::string(name), codec.type(*catalogue_), "", std::string(description)};
      if constexpr (requires { codec.show(value); } && !is_optional<Value>) row.fallback = codec.show(value);
      listing_->rows.push_back(std::move(row));
    } else if (const Field field = take(name)) {
      if constexpr (is_optional<Value> && !requires { Codec::reads_optional; }) {
        codec.read(field, *reading_, value ? *value : value.emplace());
      } else {
        codec.read(field, *reading_, value);
      }
    }
  }

  /// Marks the property that was named last as required.
  void required();

  /// Ends the table. Returns true if values were read, all keys are known and none is missing.
  bool done();

  /// The member of the object that is being read, if there is one.
  Field operator[](std::string_view name) const { return object_[name]; }
  [[nodiscard]] Field object() const { return object_; }
  Reading& reading() { return *reading_; }
  /// Fails if more than one of these is given.
  void at_most_one(std::initializer_list<std::string_view> names) const;

 private:
  Field take(std::string_view name);

  Field object_;
  Reading* reading_ = nullptr;
  Timeline::Mark start_;
  Timeline listing_timeline_;
  std::vector<std::string_view> names_;
  std::string_view missing_;
  size_t taken_ = 0;
  Listing* listing_ = nullptr;
  Catalogue* catalogue_ = nullptr;
};

}  // namespace limn::scene_file
