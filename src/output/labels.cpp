#include "output/labels.h"

#include "output/camera_export.h"
#include "output/json_text.h"

namespace limn {
namespace {

struct Label {
  const Part* part = nullptr;
  std::vector<const Instance*> instances;
  size_t pixels = 0;
  Rect rect;
  std::vector<size_t> runs;  // COCO's: lengths outside and inside the mask in turn, down each column
  size_t runs_end = 0;

  [[nodiscard]] const std::string& category() const {
    static const std::string unnamed = "object";
    return part->label.empty() ? unnamed : part->label;
  }
  [[nodiscard]] OrderedJson box() const { return {rect.low.x, rect.low.y, rect.size().x, rect.size().y}; }
};

std::map<uint32_t, Label> find_labels(const Image<uint32_t>& ids, const World& world) {
  std::map<uint32_t, Label> labels;
  for (const Instance& instance : world.instances) {
    if (instance.traits.cuts_mask != 0) continue;
    Label& label = labels[world.parts[instance.part].id];
    if (label.part == nullptr) label.part = &world.parts[instance.part];
    label.instances.push_back(&instance);
  }
  for (int x = 0; x < ids.size.x; ++x) {
    for (int y = 0, end = 0; y < ids.size.y; y = end) {
      while (end < ids.size.y && ids.at(x, end) == ids.at(x, y)) ++end;
      if (ids.at(x, y) == 0) continue;
      Label& label = labels.at(ids.at(x, y));
      const size_t start = size_t(x) * ids.size.y + y;
      if (label.runs.empty() || start != label.runs_end)
        label.runs.insert(label.runs.end(), {start - label.runs_end, 0});
      label.runs.back() += end - y;
      label.runs_end = start + (end - y);
      label.pixels += end - y;
      label.rect = label.rect.joined({{x, y}, {x + 1, end}});
    }
  }
  return labels;
}

/// The box along the object's own axes, and the one along the world's.
OrderedJson boxes_of(const Label& label) {
  std::vector<Instance> instances;
  for (const Instance* instance : label.instances) instances.push_back(*instance);
  const dmat4& pose = label.part->pose;
  const dmat3 axes = axes_with_back(normalize_or(dvec3(pose[2]), dvec3(0, 0, 1)), pose[1]);
  Box own;
  for (int axis = 0; axis < 3; ++axis) {
    own.low[axis] = -reach(instances, -axes[axis]);
    own.high[axis] = reach(instances, axes[axis]);
  }
  OrderedJson corners;
  for (int corner = 0; corner < 8; ++corner) corners.push_back(json_list(axes * own.corner(corner)));
  const Box world = tight_bounds(instances);
  return {{"center", json_list(axes * own.centre())},
          {"size", json_list(own.size())},
          {"corners", corners},
          {"min", json_list(world.low)},
          {"max", json_list(world.high)}};
}

}  // namespace

std::string labels_json(const Image<uint32_t>& ids, const Shot& shot) {
  OrderedJson objects = OrderedJson::array();
  for (const auto& [id, label] : find_labels(ids, *shot.world)) {
    objects.push_back({{"id", id},
                       {"name", label.part->name},
                       {"class", label.category()},
                       {"pixels", label.pixels},
                       {"box2d", label.pixels > 0 ? label.box() : OrderedJson()},
                       {"box3d", boxes_of(label)},
                       {"pose", json_rows(label.part->pose)}});
  }
  return json_text({{"camera", OrderedJson::parse(camera_entry(shot.view, "", ""))}, {"objects", objects}}) + "\n";
}

std::string coco_entry(const Image<uint32_t>& ids, const Shot& shot, const std::string& file_name) {
  OrderedJson annotations = OrderedJson::array();
  for (auto& [id, label] : find_labels(ids, *shot.world)) {
    if (label.pixels == 0) continue;
    if (label.runs_end < ids.pixels.size()) label.runs.push_back(ids.pixels.size() - label.runs_end);
    annotations.push_back({{"category_id", json_path(label.category())},
                           {"object_id", id},
                           {"bbox", label.box()},
                           {"area", label.pixels},
                           {"iscrowd", 0},
                           {"segmentation", {{"size", {ids.size.y, ids.size.x}}, {"counts", label.runs}}}});
  }
  return json_text({{"image", {{"file_name", json_path(file_name)}, {"width", ids.size.x}, {"height", ids.size.y}}},
                    {"annotations", annotations}});
}

std::string coco_json(const std::vector<std::string>& entries) {
  std::map<std::string, size_t> categories;
  for (const std::string& entry : entries) {
    const OrderedJson parsed = OrderedJson::parse(entry);
    for (const OrderedJson& annotation : parsed["annotations"]) categories[annotation["category_id"]];
  }
  // Written as text, since a tree of a million masks would take many times their size.
  std::array<std::string, 3> lists;
  std::array<size_t, 3> counts{};
  const auto add = [&](size_t list, OrderedJson item) {
    item["id"] = ++counts[list];
    lists[list] += (counts[list] == 1 ? "\n" : ",\n") + json_text(item);
    return counts[list];
  };
  for (auto& [name, number] : categories) number = add(0, {{"name", name}, {"supercategory", ""}});
  for (const std::string& entry : entries) {
    OrderedJson parsed = OrderedJson::parse(entry);
    const size_t image = add(1, parsed["image"]);
    for (OrderedJson& annotation : parsed["annotations"]) {
      annotation["image_id"] = image;
      annotation["category_id"] = categories[annotation["category_id"]];
      add(2, std::move(annotation));
    }
  }
  return with_exact_paths(R"({"info":{"description":"Rendered by limn"},"licenses":[],"categories":[)" + lists[0] +
                          "],\n\"images\":[" + lists[1] + "],\n\"annotations\":[" + lists[2] + "]}\n");
}

}  // namespace limn
