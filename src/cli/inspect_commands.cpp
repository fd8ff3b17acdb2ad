#include "base/text.h"
#include "batch/crash_notice.h"
#include "batch/job_list.h"
#include "batch/machine.h"
#include "batch/plan.h"
#include "cli/jobs.h"
#include "cli/reporter.h"
#include "cli/subcommands.h"
#include "gl/device.h"
#include "output/json_text.h"

namespace limn {
namespace {

/// Runs `work` on each input, and goes on after a failure.
int for_each_input(const Arguments& arguments, const std::function<void(const Job&, Assets&)>& work) {
  Status status = Status::Done;
  Assets assets;
  const Allowance allowance = read_allowance();
  for (const Job& job : expand_inputs(make_job(arguments.render), arguments.render.inputs, print_warning)) {
    const CrashNotice notice(job.input);
    const MemoryCeiling ceiling(allowance);
    Outcome outcome;
    record_failure(job, outcome, [&] { work(job, assets); });
    if (outcome.status != Status::Done) print_problem(outcome.error);
    status = std::max(status, outcome.status);
  }
  return int(status);
}

void collect_models(const std::vector<Object>& objects, std::vector<const Model*>& models) {
  for (const Object& object : objects) {
    if (object.use && std::ranges::count(models, object.use->model.get()) == 0)
      models.push_back(object.use->model.get());
    collect_models(object.children, models);
  }
}

OrderedJson count_geometry(const World& world) {
  std::array<size_t, 3> faces{};
  size_t vertices = 0;
  std::set<const Mesh*> meshes;
  std::set<const Material*> materials;
  std::set<Texture> textures;
  for (const Instance& instance : world.instances) {
    faces[size_t(instance.mesh->topology)] += instance.mesh->faces.size();
    vertices += instance.mesh->positions.size();
    meshes.insert(instance.mesh);
    if (!materials.insert(instance.material).second) continue;
    for (const auto& [map, use] : instance.material->maps) textures.insert(use.texture);
  }
  return {{"triangles", faces[0]},         {"lines", faces[1]},          {"points", faces[2]},
          {"vertices", vertices},          {"meshes", meshes.size()},    {"instances", world.instances.size()},
          {"materials", materials.size()}, {"textures", textures.size()}};
}

template <class Named>
void add_names(const std::vector<Named>& items, std::vector<std::string>& names) {
  std::set<std::string> known = {""};
  for (const Named& item : items) {
    if (known.insert(item.name).second) names.push_back(item.name);
  }
}

/// The one that the file counts in, if it says. Bounds are then in metres.
OrderedJson unit_of(const Model& model) {
  if (model.unit == 0) return {};
  const std::map<double, std::string> names = {{1e-6, "micrometre"}, {1e-3, "millimetre"}, {0.01, "centimetre"},
                                               {0.0254, "inch"},     {0.3048, "foot"},     {1, "metre"}};
  for (const auto& [metres, name] : names) {
    if (std::abs(model.unit / metres - 1) < 1e-5) return name;
  }
  return fmt::format("{:.6g} metres", model.unit);
}

OrderedJson describe(const Job& job, Assets& assets) {
  assets.begin({{job.subject.asset_roots.begin(), job.subject.asset_roots.end()}, job.subject.allow_missing});
  // A model is described without the studio's light.
  const std::vector<Override> unlit = {{"/environment", "\"none\"", "", true}};
  const std::shared_ptr<const Scene> scene = open_scene(job.input, {}, unlit, assets)({});
  const World world = pose(*scene);
  OrderedJson info = {{"file", job.input}};
  info.update(count_geometry(world));
  const Box box = tight_bounds(world.instances);
  const OrderedJson bounds = {
      {"min", json_list(box.low)}, {"max", json_list(box.high)}, {"size", json_list(box.size())}};
  std::vector<std::string> cameras;
  for (const auto& [name, camera] : scene->cameras) cameras.push_back(name);
  for (const NamedCamera& named : world.cameras) cameras.push_back(named.name);

  std::vector<const Model*> models;
  collect_models(scene->objects, models);
  size_t nodes = 0;
  size_t skins = 0;
  OrderedJson clips = OrderedJson::array();
  std::vector<std::string> variants;
  std::set<std::string> extensions;
  std::vector<std::string> node_names;
  std::vector<std::string> material_names;
  for (const Model* model : models) {
    add_names(model->rest.nodes, node_names);
    add_names(model->rest.materials, material_names);
    nodes += model->rest.nodes.size();
    skins += model->skins.size();
    for (size_t i = 0; i < model->clips.size(); ++i) {
      clips.push_back({{"name", model->clips[i].name.empty() ? std::to_string(i) : model->clips[i].name},
                       {"duration", model->clips[i].duration}});
    }
    variants.insert(variants.end(), model->variants.begin(), model->variants.end());
    extensions.insert(model->extensions.begin(), model->extensions.end());
  }
  info.update({{"nodes", nodes},
               {"skins", skins},
               {"lights", world.lights.size()},
               {"bounds", box.empty() ? OrderedJson() : bounds},
               {"unit", is_model_file(job.input) && !models.empty() ? unit_of(*models[0]) : OrderedJson()},
               {"nodeNames", node_names},
               {"materialNames", material_names},
               {"cameras", cameras},
               {"clips", clips},
               {"variants", variants},
               {"extensions", extensions}});
  return info;
}

std::string as_words(const OrderedJson& value) {
  if (value.is_string()) return value;
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  if (value.empty()) return "none";
  if (value.contains("duration")) return fmt::format("{} ({} s)", as_words(value["name"]), as_words(value["duration"]));
  if (value.contains("min")) return fmt::format("({}) to ({})", as_words(value["min"]), as_words(value["max"]));
  if (!value.is_array()) return value.dump();
  std::vector<std::string> words;
  for (const OrderedJson& item : value) words.push_back(as_words(item));
  return join(words);
}

}  // namespace

int validate_command(const Arguments& arguments) {
  return for_each_input(arguments, [&](Job job, Assets& assets) {
    job.delivery.outputs = {"-"};
    Plan plan(job, assets);
    for (const std::string& warning : plan.warnings()) print_warning(warning);
    const Plan::Entry first = plan.entry(0);
    Shot shot;
    for (size_t view = 0; view < first.sequence.first().viewpoints.size(); ++view) shot = first.sequence.shot(view, {});
    std::set<Texture> textures;
    for (const Instance& instance : shot.world->instances) {
      for (const auto& [map, use] : instance.material->maps) textures.insert(use.texture);
    }
    for (const Texture& texture : textures) (texture->decode_halved ? texture->decode_halved : texture->decode)();
    if (shot.scene->environment.panorama) shot.scene->environment.panorama->decode();
    if (!arguments.quiet) print(printable(job.input) + ": ok\n");
  });
}

int info_command(const Arguments& arguments) {
  return for_each_input(arguments, [&](const Job& job, Assets& assets) {
    const OrderedJson info = describe(job, assets);
    if (arguments.as_json) return print(json_text(info) + "\n");
    std::string text;
    for (const auto& item : info.items())
      text += fmt::format("{:<15}{}\n", item.key(), printable(as_words(item.value())));
    print(text);
  });
}

int devices_command(const Arguments& arguments) {
  gl::prepare_driver(1);
  const std::vector<gl::DeviceInfo> devices = gl::list_devices();
  OrderedJson list = OrderedJson::array();
  std::string text;
  for (const gl::DeviceInfo& device : devices) {
    const char* type = device.is_gpu ? "gpu" : "cpu";
    list.push_back({{"index", device.index},
                    {"type", type},
                    {"name", device.name},
                    {"version", device.version},
                    {"uuid", device.uuid},
                    {"problem", device.problem}});
    text += fmt::format("{}  {}  {}\n", device.index, type,
                        trimmed(join({device.name, device.version, device.uuid, device.problem}, "  ")));
  }
  print(arguments.as_json ? json_text(list, 1) + "\n" : text);
  if (std::ranges::none_of(devices, &std::string::empty, &gl::DeviceInfo::problem))
    (void)gl::Context("auto");  // says what to install
  return 0;
}

}  // namespace limn
