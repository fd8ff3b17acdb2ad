#include "batch/plan.h"

#include "base/stopwatch.h"
#include "base/text.h"
#include "batch/references.h"
#include "load/json.h"
#include "output/camera_export.h"
#include "scene/strays.h"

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

ivec2 picture_size(const OutputSettings& output) {
  return output.crop ? ivec2(output.crop->z, output.crop->w) : output.size;
}

uint64_t program_hash() {
  static const uint64_t hash = Hash().add_text(LIMN_VERSION).add(hash_file("/proc/self/exe")).value();
  return hash;
}

}  // namespace

std::vector<FileUse> file_uses(const Job& job, const std::vector<Output>& outputs) {
  std::vector<FileUse> uses;
  for (const Output& output : outputs) {
    const FileUse use{.pattern = output.pattern.text(),
                      .access = job.delivery.outputs.empty() ? Access::WriteOwn : Access::Write,
                      .pass = output.pass,
                      .format = output.format,
                      .gathers = output.gathers(),
                      .is_video = output.is_video,
                      .spans_jobs = output.spans_jobs()};
    if (output.format != Format::Folder) {
      uses.push_back(use);
      continue;
    }
    for (const auto& [name, heading] : colmap_headings()) {
      uses.push_back({.pattern = Path(use.pattern) / name, .access = Access::WriteOwn, .gathers = true});
    }
  }
  std::ranges::move(reference_uses(job, outputs), std::back_inserter(uses));
  return uses;
}

Plan::Plan(Job job, Assets& assets) : job_(std::move(job)) {
  const Stopwatch stopwatch("load");
  if (!job_.problem.empty()) bad_input("{}", job_.problem);
  assets.begin({{job_.subject.asset_roots.begin(), job_.subject.asset_roots.end()}, job_.subject.allow_missing});
  open_takes(assets);
  assets.sweep();
  if (is_model_file(job_.input) && !has_anything_to_draw(*assets.model(job_.input))) {
    bad_input("the model's scene has nothing to draw: no point, no line, and no triangle with an area");
  }
  warnings_ = assets.warnings();
  warn_of_idle_options();
  frames_ = select_frames(job_.subject.frames, takes_[0].sequence->frames());
  if (is_model_file(job_.input)) warn_of_strays();
  if (job_.subject.strict && !warnings_.empty()) bad_input("{} (an error with --strict)", warnings_[0]);

  viewpoints_ = takes_[0].sequence->first().viewpoints.size();
  total_ = takes_.size() * viewpoints_ * frames_.size();
  choose_outputs();
  inputs_.assign(assets.files().begin(), assets.files().end());

  Hash hash = Hash()
                  .add(program_hash())
                  .add_text(job_.name)
                  .add_text(job_.label)
                  .add_text(job_.subject.device)
                  .add(job_.subject.allow_missing);
  for (const Override& change : job_.subject.overrides) hash.add_text(change.pointer).add_text(change.json);
  for (const Path& file : assets.files()) hash.add_text(file.filename().native()).add(hash_file(file));
  recipe_ = hash.value();
}

std::unique_ptr<Sequence> Plan::open(const std::string& variant, const std::string& size, Assets& assets) const {
  std::vector<Override> overrides;
  if (!variant.empty()) overrides.push_back({"/variant", json_string(variant), "--variant"});
  if (!size.empty()) overrides.push_back({"/output/size", size, "--size"});
  overrides.insert(overrides.end(), job_.subject.overrides.begin(), job_.subject.overrides.end());
  return std::make_unique<Sequence>(open_scene(job_.input, job_.subject.stage, overrides, assets, job_.label));
}

void Plan::open_takes(Assets& assets) {
  const std::vector<std::string> sizes = job_.subject.sizes.empty() ? std::vector<std::string>{""} : job_.subject.sizes;
  std::vector<std::string> variants = job_.subject.variants;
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
  std::vector<std::string> arguments = job_.delivery.outputs;
  if (arguments.empty()) {
    const bool variants = takes_.front().variant != takes_.back().variant;
    arguments = {fmt::format("{{name}}{}{}{}{}.png", variants ? "_{variant}" : "",
                             job_.subject.sizes.size() > 1 ? "_{size}" : "", viewpoints_ > 1 ? "_{view}" : "",
                             takes_[0].sequence->frames() > 1 ? "_####" : "")};
  }
  for (const std::string& argument : arguments) {
    Output& output = outputs_.emplace_back(argument);
    for (const Take& take : takes_) {
      within(argument, [&] { check_size(output.format, picture_size(take.sequence->first().output)); });
    }
    if (output.gathers() || frames_.size() == 1 || output.pattern.has(Slot::Frame)) continue;
    output.is_video = output.format == Format::Webp && output.pass != Pass::Sheet;
    if (!output.is_video)
      bad_input("-o {}: {} frames would share this name; put #### in it, or choose one with --frames", argument,
                frames_.size());
  }
}

void Plan::warn_of_idle_options() {
  const bool sets_samples = std::ranges::count(job_.subject.overrides, "/output/samples", &Override::pointer) > 0;
  if (sets_samples && takes_[0].sequence->first().output.quality != Quality::High) {
    warnings_.push_back(fmt::format("{}: --samples does nothing without --quality high", job_.input));
  }
}

void Plan::warn_of_strays() {
  const Shot shot = takes_[0].sequence->shot(0, {frames_[0]});
  if (const std::optional<double> factor = shot.is_fitted ? stray_factor(*shot.world) : std::nullopt) {
    warnings_.push_back(
        fmt::format("{}: the picture is nearly empty, because a few faces far from the rest make the model {:.0f} "
                    "times as large; delete them, or place the camera yourself",
                    job_.input, *factor));
  }
}

Footprint Plan::footprint() const {
  Footprint footprint{.inputs = inputs_, .uses = file_uses(job_, outputs_), .runs = {}, .frames = frames_};
  const bool is_one_file =
      std::ranges::count(footprint.uses, Pattern::quoted(job_.check.reference), &FileUse::pattern) > 0;
  if (is_one_file && (total_ > 1 || !job_.delivery.alone)) {
    bad_input("--reference {}: several pictures need a folder or a pattern", job_.check.reference);
  }
  for (size_t run = 0; run < takes_.size() * viewpoints_; ++run) {
    const Entry first = numbered(run * frames_.size());
    footprint.runs.push_back({first.parts, picture_size(first.sequence.first().output)});
  }
  if (job_.schedule.shards > 0 && job_.schedule.splits_shots) {
    footprint.first = first_of_shard();
    footprint.step = job_.schedule.shards;
  }
  return footprint;
}

size_t Plan::first_of_shard() const {
  // Jobs of equal length are dealt out picture by picture, as if they were one.
  const size_t shards = job_.schedule.shards;
  return (job_.schedule.shard + shards - job_.index * total_ % shards) % shards;
}

size_t Plan::size() const {
  if (job_.schedule.shards == 0 || !job_.schedule.splits_shots) return total_;
  return (total_ + job_.schedule.shards - 1 - first_of_shard()) / job_.schedule.shards;
}

Plan::Entry Plan::entry(size_t index) const {
  return numbered(job_.schedule.shards == 0 || !job_.schedule.splits_shots
                      ? index
                      : first_of_shard() + index * job_.schedule.shards);
}

Plan::Entry Plan::numbered(size_t number) const {
  const size_t run = number / frames_.size();
  const Take& take = takes_[run / viewpoints_];
  const Scene& scene = take.sequence->first();
  return {*take.sequence,
          run % viewpoints_,
          number,
          {job_.name, scene.viewpoints[run % viewpoints_].name, take.variant,
           fmt::format("{}x{}", scene.output.size.x, scene.output.size.y), frames_[number % frames_.size()],
           job_.extension()}};
}

std::string Plan::describe(const Entry& entry) const {
  std::vector<std::string> words;
  if (!job_.delivery.alone || total_ == 1) words.push_back(Path(job_.name).filename());
  if (takes_.front().variant != takes_.back().variant) words.push_back(entry.parts.variant);
  if (job_.subject.sizes.size() > 1) words.push_back(entry.parts.size);
  if (viewpoints_ > 1) words.push_back(entry.parts.view);
  if (frames_.size() > 1) words.push_back(std::to_string(entry.parts.frame));
  return join(words, " ");
}

uint64_t Plan::recipe(const Output& output, const Entry* entry) const {
  Hash hash = Hash().add(recipe_).add(output.pass).add(output.format).add(output.is_preview);
  if (output.gathers()) {  // it may name the other outputs
    hash.add_text(job_.subject.frames).add(job_.delivery.sheet_columns).add(job_.delivery.sheet_labels);
    for (const auto* list : {&job_.delivery.outputs, &job_.subject.variants, &job_.subject.sizes})
      hash.add_text(join(*list, "\n"));
  }
  if (entry != nullptr)
    hash.add_text(entry->parts.variant).add_text(entry->parts.size).add(entry->viewpoint).add(entry->parts.frame);
  return hash.value();
}

}  // namespace limn
