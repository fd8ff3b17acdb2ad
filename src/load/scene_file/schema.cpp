#include <nlohmann/json.hpp>

#include "base/text.h"
#include "load/scene_file/scene_file.h"
#include "load/scene_file/tables.h"

namespace limn {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::deque<scene_file::Listing> all_tables() {
  scene_file::Catalogue catalogue;
  scene_file::scene_type(catalogue);
  return catalogue.listings;
}

OrderedJson table_schema(const scene_file::Listing& table) {
  OrderedJson schema = {{"description", table.description}, {"type", "object"}, {"additionalProperties", false}};
  for (const scene_file::Row& row : table.rows) {
    OrderedJson property = {{"description", row.description}};
    if (!row.fallback.empty()) property["default"] = OrderedJson::parse(row.fallback);
    property.update(OrderedJson::parse(row.type.schema));
    schema["properties"][row.name] = property;
    if (row.required) schema["required"].push_back(row.name);
  }
  return schema;
}

}  // namespace

std::string scene_schema() {
  const auto tables = all_tables();
  OrderedJson schema = {{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", "limn scene"}};
  schema.update(table_schema(tables[0]));
  for (size_t i = 1; i < tables.size(); ++i) schema["$defs"][tables[i].name] = table_schema(tables[i]);
  return schema.dump(1) + "\n";
}

std::string scene_reference() {
  std::string text;
  for (const scene_file::Listing& table : all_tables()) {
    text += fmt::format("\n### {}\n\n{}\n\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n", table.name,
                        table.description);
    for (const scene_file::Row& row : table.rows) {
      const std::string fallback = row.fallback.empty() ? "" : fmt::format("`{}`", row.fallback);
      text += fmt::format("| `{}` | {} | {} | {} |\n", row.name, row.type.words, row.required ? "required" : fallback,
                          row.description);
    }
  }
  return text;
}

}  // namespace limn
