#include "cli/arguments.h"

#include <CLI/CLI.hpp>

#include "base/text.h"

namespace limn {
namespace {

template <class Value>
CLI::Option* add(CLI::App& app, const char* names, Value& value, const char* value_name, const char* help) {
  return app.add_option(names, value, help)
      ->type_name(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
}

/// Takes one value each time, so that the inputs may follow it, and adds to those that it has.
CLI::Option* add_repeatable(CLI::App& app, const char* names, std::vector<std::string>& values, const char* value_name,
                            const char* help) {
  return app
      .add_option(
          names,
          [&values](const CLI::results_t& given) {
            values.insert(values.end(), given.begin(), given.end());
            return true;
          },
          help)
      ->type_name(value_name)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void add_asset_options(CLI::App& app, Job& job) {
  add_repeatable(app, "--asset-root", job.subject.asset_roots, "DIR",
                 "Let models read files under DIR, besides their own folder");
  app.add_flag("--allow-missing", job.subject.allow_missing, "Do without companion files that are absent");
}

void add_scene_options(CLI::App& app, JobArguments& arguments) {
  Job& job = arguments.job;
  add(app, "--scene", job.subject.stage, "FILE", "The stage for model inputs: each joins this scene's objects");
  add_repeatable(app, "--size", arguments.sizes, "WxH", "The picture's size; 1024x1024 by default. Repeatable");
  add_repeatable(app, "--view", arguments.views, "NAME|AZ,EL",
                 "front, back, left, right, top, bottom, iso, six, ring:N, sphere:N, or two angles. Repeatable");
  add_repeatable(app, "--variant", job.subject.variants, "NAME", "A material variant of the model, or all. Repeatable");
  for (const Shorthand& shorthand : shorthands()) {
    app.add_option_function<std::string>(
           shorthand.option,
           [&arguments, option = shorthand.option](const std::string& value) { arguments.shorthands[option] = value; },
           shorthand.help)
        ->type_name(shorthand.value_name)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
  }
  app.add_flag("--ground", arguments.ground, "Add a soft contact shadow, which survives in alpha");
  add_repeatable(app, "--set", arguments.sets, "POINTER=JSON",
                 "Set any value of the scene, as in /camera/fov=30. Repeatable");
  add_asset_options(app, job);
  app.add_flag("--strict", job.subject.strict, "Make warnings errors");
}

void add_tolerance_options(CLI::App& app, Job& job) {
  Tolerance& tolerance = job.check.compare.tolerance;
  add(app, "--threshold", tolerance.threshold, "E",
      "The CIELAB distance at which a pixel counts as changed; 3 by default");
  add(app, "--max-pixels", tolerance.max_pixels, "N", "How many pixels may change; 0 by default");
  add(app, "--max-mean", tolerance.max_mean, "E", "The largest mean distance; 0.5 by default");
  app.add_flag("--exact-edges", tolerance.exact_edges, "Do not forgive the differences at edges that drivers have");
  add(app, "--ignore", job.check.compare.ignore, "MASK", "An image that is white where differences do not count");
  add(app, "--diff", job.check.diff, "PATH", "Write a picture of the differences; a folder if there are several");
}

void add_report_options(CLI::App& app, ComparisonReports& reports) {
  add(app, "--json", reports.json, "FILE", "Write the comparison as JSON");
  add(app, "--junit", reports.junit, "FILE", "Write it as JUnit XML");
  add(app, "--html", reports.html, "FILE", "Write one page with the pictures that differ");
}

void add_job_options(CLI::App& app, JobArguments& arguments) {
  Job& job = arguments.job;
  add_repeatable(app, "-o,--output", job.delivery.outputs, "[PASS=]PATTERN",
                 "Where to write; the extension picks the format, and - is standard output. The pattern takes {name}, "
                 "{ext}, {view}, {variant}, {size} and ####. "
                 "Passes: color, depth, id, normal, camera-normal, position, albedo, uv, flow (each also as "
                 "PASS-preview), labels, cameras, coco, sheet. Repeatable");
  add_scene_options(app, arguments);
  add(app, "--frames", job.subject.frames, "SPEC", "Which frames, from 0: 7, 0-99, 0-99:2 or 1,5,10-20");
  add(app, "--columns", job.delivery.sheet_columns, "N", "Of a sheet; about square by default");
  app.add_flag("--labels", job.delivery.sheet_labels, "Write each picture's name under it on a sheet");
  add(app, "--device", job.subject.device, "auto|cpu|gpu|INDEX|UUID", "What to render on; gpu never falls back");
  app.add_flag("--resume", job.schedule.resume,
               "Skip outputs that are whole and were made from the same files and settings");
  app.add_flag("--dry-run", job.schedule.dry_run, "List what would be written");
  add(app, "--timeout", job.schedule.timeout, "SECONDS", "Give up on a job that takes longer");
  add(app, "--memory-limit", arguments.memory_limit, "SIZE",
      "Give up on a job whose worker needs more, as in 800M or 4G");
  add(app, "--reference", job.check.reference, "PATH",
      "Compare each picture with this file, pattern or folder; exit with 1 if they differ");
  app.add_flag("--update", job.check.update, "Replace the references that differ");
  add_tolerance_options(app, job);
}

void add_run_options(CLI::App& app, Arguments& arguments) {
  add_job_options(app, arguments.render);
  add_report_options(app, arguments.reports);
  add(app, "-j,--jobs", arguments.workers, "N", "Worker processes; by default the CPUs that this process may use")
      ->check(CLI::Range(1, 1024).description(""));
  add(app, "--shard", arguments.render.shard, "I/N", "Do share I, from 0, of N of the work");
  app.add_flag("--join", arguments.render.job.schedule.join,
               "After all shards: make the video, sheet, cameras and COCO files from their parts");
  add(app, "--report", arguments.report, "FILE",
      "Write each job's status, outputs, warnings, device and time by stage as JSON");
  app.add_flag("-q,--quiet", arguments.quiet, "Show no progress bar and no summary");
}

void add_commands(CLI::App& app, Arguments& arguments) {
  const auto command = [&](const char* name, Command which, const char* help) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&arguments, which] { arguments.command = which; });
  };
  const auto inputs = [&](CLI::App& to, const char* name, const char* help) {
    return to.add_option(name, arguments.render.inputs, help)->type_name("")->required();
  };
  CLI::App& render = command("render", Command::Render, "Render scenes and models. The word render may be left out");
  inputs(render, "INPUT", "Scene files, models, or folders of models");
  add_run_options(render, arguments);

  CLI::App& batch = command("batch", Command::Batch, "Render a list of jobs. The options are defaults for each");
  inputs(batch, "JOBS", "A file with one JSON object on each line, or - to answer them from standard input")
      ->expected(1);
  add_run_options(batch, arguments);

  CLI::App& compare =
      command("compare", Command::Compare, "Compare two images or two folders; exit with 1 if they differ");
  inputs(compare, "IMAGES", "The expected one and the actual one")->expected(2);
  add_tolerance_options(compare, arguments.render.job);
  add_report_options(compare, arguments.reports);
  compare.add_flag("-q,--quiet", arguments.quiet, "Print only the differences");

  CLI::App& validate = command("validate", Command::Validate, "Check scenes and models without rendering them");
  inputs(validate, "INPUT", "Scene files, models, or folders of models");
  add_scene_options(validate, arguments.render);
  validate.add_flag("-q,--quiet", arguments.quiet, "Print only the problems");

  CLI::App& info =
      command("info", Command::Info, "Print the counts, bounds, cameras, clips, variants and extensions of a file");
  inputs(info, "FILE", "A model or a scene file");
  add_asset_options(info, arguments.render.job);
  info.add_flag("--json", arguments.as_json, "As JSON, one line for each file");

  command("devices", Command::Devices, "List the devices to render on")
      .add_flag("--json", arguments.as_json, "As JSON");
  command("schema", Command::Schema, "Print the JSON Schema of scene files")
      .add_flag("--markdown", arguments.as_markdown, "As tables to read");
  command("manual", Command::Manual, "Print the man page");
  command("completion", Command::Completion, "Print the completion script for bash");
  app.require_subcommand(1);
  app.set_version_flag("--version", "limn " LIMN_VERSION);
  app.get_formatter()->column_width(34);
  app.footer(
      "Examples:\n  limn model.glb\n  limn model.glb --turntable 72 -o spin.mp4\n  limn models/ --size 512x512 -o "
      "'thumbs/{name}.png'\n\n`limn render --help` lists the options.");
  for (CLI::App* each : app.get_subcommands({})) each->footer("");
}

std::vector<std::string> option_names(const CLI::App& app) {
  std::vector<std::string> names;
  for (const CLI::Option* option : app.get_options()) {
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  }
  return names;
}

[[noreturn]] void explain(const CLI::ParseError& error, const CLI::App& app) {
  for (const std::string& word : app.remaining()) {
    const std::string name = word.substr(0, word.find('='));
    if (word.starts_with('-')) bad_input("unknown option {}; {}", name, suggestion(name, option_names(app)));
  }
  bad_input("{}; see `limn {} --help`", error.what(), app.get_name());
}

/// CLI11 takes its words last first, and would read `-o -.jpg` or `--view -30,20` as two options.
std::vector<std::string> for_parser(std::vector<std::string> words) {
  for (size_t i = 0; i + 1 < words.size() && words[i] != "--"; ++i) {
    if ((words[i] != "-o" && words[i] != "--output" && words[i] != "--view") || !words[i + 1].starts_with('-') ||
        words[i + 1].starts_with("--"))
      continue;
    words[i] = (words[i] == "-o" ? "--output" : words[i]) + "=" + words[i + 1];
    words.erase(words.begin() + ptrdiff_t(i) + 1);
  }
  std::ranges::reverse(words);
  return words;
}

}  // namespace

const std::vector<Shorthand>& shorthands() {
  // Each is applied after those before it.
  static const std::vector<Shorthand> all = {
      {"--quality", "draft|standard|high", "/output/quality",
       "One sample a pixel; four (the default); or traced rays, for mirrors, glass and bounced light"},
      {"--samples", "N", "/output/samples", "About how many samples a noisy pixel takes at high quality"},
      {"--turntable", "N", "/turntable/frames", "N frames of one full orbit"},
      {"--camera", "NAME", "/camera", "A camera of the scene or the model"},
      {"--margin", "SHARE", "/camera/margin", "The empty border on each side of a fitted scene; 0.05 by default"},
      {"--cameras", "PATH", "/cameraFile", "Render the views of a transforms.json or a COLMAP folder"},
      {"--env", "FILE", "/environment/file", "An equirectangular .hdr or .exr; or studio, or none"},
      {"--background", "VALUE", "/background", "A colour, transparent (the default) or environment"},
      {"--tonemap", "neutral|agx|aces|none", "/output/tonemap", "How bright light is brought into range"},
      {"--exposure", "STOPS", "/output/exposure", "Brighten or darken"},
      {"--animation", "NAME", "/animation/clip",
       "Play this clip of the model, by name or number, for its whole length; or all, in turn"},
      {"--time", "SECONDS", "/animation/start", "Render this moment alone, or start a turntable or --frames there"},
      {"--fps", "N", "/animation/fps", "Frames a second; 24 by default"},
      {"--up", "y|z", "/up", "Which axis of the models points up"},
      {"--seed", "N", "/seed", "For random ranges and spheres of views"},
      {"--bits", "8|16", "/output/bits", "For each channel of a colour PNG"},
      {"--compression", "1-9", "/output/compression", "For PNG and EXR: 1 is fastest (the default) and 9 smallest"},
      {"--lossy-quality", "1-100", "/output/lossyQuality", "For JPEG, WebP and video; 90 by default"},
  };
  return all;
}

std::optional<Arguments> parse_arguments(std::vector<std::string> words) {
  Arguments arguments;
  CLI::App app("limn renders scenes and models to images and video, with no display.", "limn");
  add_commands(app, arguments);
  if (words.empty()) {
    fmt::print(stderr, "{}", app.help());
    bad_input("name a scene or a model");
  }
  if (words[0] == "help")
    words = words.size() > 1 ? std::vector<std::string>{words[1], "--help"} : std::vector<std::string>{"--help"};
  const bool names_command = !app.get_subcommands([&](CLI::App* each) { return each->get_name() == words[0]; }).empty();
  if (!names_command && words[0] != "--help" && words[0] != "-h" && words[0] != "--version")
    words.insert(words.begin(), "render");
  try {
    app.parse(for_parser(words));
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() != 0) explain(error, app.get_subcommands().empty() ? app : *app.get_subcommands()[0]);
    app.exit(error);
    return std::nullopt;
  }
  return arguments;
}

JobArguments parse_job_arguments(std::vector<std::string> words, const JobArguments& defaults) {
  JobArguments arguments = defaults;
  const auto given = [&](std::string_view option) {
    return std::ranges::any_of(words, [&](const std::string& word) { return word.starts_with(option); });
  };
  // A line's own list replaces the default one.
  if (given("--output=")) arguments.job.delivery.outputs.clear();
  if (given("--variant=")) arguments.job.subject.variants.clear();
  if (given("--size=")) arguments.sizes.clear();
  if (given("--view=")) arguments.views.clear();
  CLI::App app("", "batch");
  app.set_help_flag();
  add_job_options(app, arguments);
  try {
    app.parse(for_parser(std::move(words)));
  } catch (const CLI::ParseError& error) {
    explain(error, app);
  }
  return arguments;
}

std::vector<CommandHelp> command_help() {
  Arguments unused;
  CLI::App app;
  add_commands(app, unused);
  std::vector<CommandHelp> commands;
  for (const CLI::App* each : app.get_subcommands({})) {
    CommandHelp& command = commands.emplace_back(CommandHelp{each->get_name(), each->get_description(), {}});
    for (const CLI::Option* option : each->get_options()) {
      if (option == each->get_help_ptr()) continue;
      const std::string names = option->get_name(option->get_positional(), true);
      const std::vector<std::string_view> all = split(names, ",");
      command.options.push_back({{all.begin(), all.end()}, option->get_type_name(), option->get_description()});
    }
  }
  return commands;
}

}  // namespace limn
