#include "batch/plan.h"

#include "base/stopwatch.h"
#include "base/text.h"
#include "load/json.h"

namespace limn {
namespace {

using Slot = Pattern::Slot;

void collect_variants(const std::vector<Object>& objects, std::vector<std::string>& names) {
  for (const Object& object : objects) {
    for (const std::string& name : object.use ? object.use->model->variants : std::vector<std::string>()) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    collect_variants(object.children, names);
  }
}

bool has_anything_to_draw(const Model& model) {
  const auto has_extent = [](const Primitive& primitive) {
    const Mesh& mesh = *primitive.mesh;
    if (mesh.topology != Topology::Triangles || !mesh.targets.empty()) return !mesh.faces.empty();
    return std::ranges::any_of(mesh.faces, [&](const uvec3& face) {
      const dvec3 corner = mesh.positions[face.x];
      return glm::cross(dvec3(mesh.positions[face.y]) - corner, dvec3(mesh.positions[face.z]) - corner) != dvec3(0);
    });
  };
  return std::ranges::any_of(model.meshes,
                             [&](const auto& primitives) { return std::ranges::any_of(primitives, has_extent); });
}

uint64_t program_hash() {
  static const uint64_t hash = Hash().add_text(LIMN_VERSION).add(hash_file("/proc/self/exe")).value();
  return hash;
}

}  // namespace

Path identity_of(const Path& path) {
  std::error_code error;
  const Path real = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : real;
}

Plan::Plan(Job job, Assets& assets) : job_(std::move(job)) {
  const Stopwatch stopwatch("load");
  if (!job_.problem.empty()) bad_input("{}", job_.problem);
  assets.begin({{job_.asset_roots.begin(), job_.asset_roots.end()}, job_.allow_missing});
  open_takes(assets);
  assets.sweep();
  if (is_model_file(job_.input) && !has_anything_to_draw(*assets.model(job_.input))) {
    bad_input("the model's scene has nothing to draw: no point, no line, and no triangle with an area");
  }
  warnings_ = assets.warnings();
  if (job_.strict && !warnings_.empty()) bad_input("{} (an error with --strict)", warnings_[0]);

  frames_ = select_frames(job_.frames, takes_[0].sequence->frames());
  viewpoints_ = takes_[0].sequence->first().viewpoints.size();
  total_ = takes_.size() * viewpoints_ * frames_.size();
  choose_outputs();
  check_paths(assets.files());

  Hash hash = Hash().add(program_hash()).add_text(job_.name).add_text(job_.device).add(job_.allow_missing);
  for (const Override& change : job_.overrides) hash.add_text(change.pointer).add_text(change.json);
  for (const Path& file : assets.files()) hash.add_text(file.filename().native()).add(hash_file(file));
  recipe_ = hash.value();
}

std::unique_ptr<Sequence> Plan::open(const std::string& variant, const std::string& size, Assets& assets) const {
  std::vector<Override> overrides;
  if (!variant.empty()) overrides.push_back({"/variant", json_string(variant), "--variant"});
  if (!size.empty()) overrides.push_back({"/output/size", size, "--size"});
  overrides.insert(overrides.end(), job_.overrides.begin(), job_.overrides.end());
  return std::make_unique<Sequence>(open_scene(job_.input, job_.stage, overrides, assets));
}

void Plan::open_takes(Assets& assets) {
  const std::vector<std::string> sizes = job_.sizes.empty() ? std::vector<std::string>{""} : job_.sizes;
  std::vector<std::string> variants = job_.variants;
  if (variants == std::vector<std::string>{"all"}) {
    variants.clear();
    collect_variants(open("", sizes[0], assets)->first().objects, variants);
  }
  if (variants.empty()) variants.emplace_back();
  for (const std::string& variant : variants) {
    for (const std::string& size : sizes)
      takes_.push_back({variant.empty() ? "default" : variant, open(variant, size, assets)});
  }
}

void Plan::choose_outputs() {
  std::vector<std::string> arguments = job_.outputs;
  if (arguments.empty()) {
    const bool variants = takes_.front().variant != takes_.back().variant;
    arguments = {fmt::format("{{name}}{}{}{}{}.png", variants ? "_{variant}" : "",
                             job_.sizes.size() > 1 ? "_{size}" : "", viewpoints_ > 1 ? "_{view}" : "",
                             takes_[0].sequence->frames() > 1 ? "_####" : "")};
  }
  for (const std::string& argument : arguments) {
    Output& output = outputs_.emplace_back(argument);
    if (output.gathers() || frames_.size() == 1 || output.pattern.has(Slot::Frame)) continue;
    output.is_video = output.format == Format::Webp && output.pass != Pass::Sheet;
    if (!output.is_video)
      bad_input("-o {}: {} frames would share this name; put #### in it, or choose one with --frames", argument,
                frames_.size());
  }
}

void Plan::check_paths(const std::set<Path>& inputs) {
  std::set<Path> read;
  for (const Path& input : inputs) read.insert(identity_of(input));
  std::map<Path, std::pair<size_t, size_t>> taken;  // by which output, and which run of frames last
  const auto claim = [&](size_t index, size_t run, const Path& path) {
    const Output& output = outputs_[index];
    const Path identity = identity_of(path);
    if (read.contains(identity))
      bad_input("the output {} is also an input; choose another name with -o", path.string());
    const auto [other, is_new] = taken.try_emplace(identity, index, run);
    auto& [owner, last_run] = other->second;
    const bool continues = output.gathers() && (!output.is_video || last_run + 1 == run);
    if (!is_new && (owner != index || (last_run != run && !continues))) {
      bad_input("two outputs would be written to {}{}", path.string(),
                owner == index ? "; put {view}, {variant} or {size} in the name" : "");
    }
    last_run = run;
  };
  for (size_t run = 0; run < takes_.size() * viewpoints_; ++run) {
    for (const size_t frame : {size_t{0}, frames_.size() - 1}) {
      const NameParts parts = numbered(run * frames_.size() + frame).parts;
      for (size_t index = 0; index < outputs_.size(); ++index) claim(index, run, outputs_[index].pattern.expand(parts));
    }
  }
  // An input may also bear the name of a frame in between.
  for (const Path& input : read) {
    const std::string name = input.filename();
    for (size_t at = name.find_first_of("0123456789"); at != std::string::npos;
         at = name.find_first_of("0123456789", at + 1)) {
      NameParts parts = numbered(0).parts;
      std::from_chars(&name[at], name.data() + name.size(), parts.frame);
      for (size_t index = 0; index < outputs_.size() && std::ranges::binary_search(frames_, parts.frame); ++index) {
        claim(index, taken.at(identity_of(outputs_[index].pattern.expand(numbered(0).parts))).second,
              outputs_[index].pattern.expand(parts));
      }
    }
  }
}

size_t Plan::first_of_shard() const {
  // Jobs of equal length are dealt out picture by picture, as if they were one.
  const size_t shards = job_.shards;
  return (job_.shard + shards - job_.index * total_ % shards) % shards;
}

size_t Plan::size() const {
  if (job_.shards == 0 || !job_.splits_shots) return total_;
  return (total_ + job_.shards - 1 - first_of_shard()) / job_.shards;
}

Plan::Entry Plan::entry(size_t index) {
  return numbered(job_.shards == 0 || !job_.splits_shots ? index : first_of_shard() + index * job_.shards);
}

Plan::Entry Plan::numbered(size_t number) {
  const size_t run = number / frames_.size();
  const Take& take = takes_[run / viewpoints_];
  const Scene& scene = take.sequence->first();
  return {*take.sequence,
          run % viewpoints_,
          number,
          {job_.name, scene.viewpoints[run % viewpoints_].name, take.variant,
           fmt::format("{}x{}", scene.output.size.x, scene.output.size.y), frames_[number % frames_.size()]}};
}

std::string Plan::describe(const Entry& entry) const {
  std::vector<std::string> words;
  if (!job_.alone || total_ == 1) words.push_back(Path(job_.name).filename());
  if (takes_.front().variant != takes_.back().variant) words.push_back(entry.parts.variant);
  if (job_.sizes.size() > 1) words.push_back(entry.parts.size);
  if (viewpoints_ > 1) words.push_back(entry.parts.view);
  if (frames_.size() > 1) words.push_back(std::to_string(entry.parts.frame));
  return join(words, " ");
}

uint64_t Plan::recipe(const Output& output, const Entry* entry) const {
  Hash hash = Hash().add(recipe_).add(output.pass).add(output.format).add(output.is_preview);
  if (output.gathers()) {  // it may name the other outputs
    hash.add_text(job_.frames).add(job_.sheet_columns).add(job_.sheet_labels);
    for (const auto* list : {&job_.outputs, &job_.variants, &job_.sizes}) hash.add_text(join(*list, "\n"));
  }
  if (entry != nullptr)
    hash.add_text(entry->parts.variant).add_text(entry->parts.size).add(entry->viewpoint).add(entry->parts.frame);
  return hash.value();
}

}  // namespace limn
