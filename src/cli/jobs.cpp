#include "cli/jobs.h"

#include "base/text.h"
#include "batch/job_list.h"
#include "cli/reporter.h"
#include "load/json.h"
#include "output/outputs.h"

namespace limn {
namespace {

std::string size_json(const std::string& text) {
  const std::string plain = replace_all(text, "×", "x");
  const std::vector<std::string_view> sides = split(trimmed(plain), "xX,*:");
  const std::optional<double> width = parse_number<double>(sides[0]);
  const std::optional<double> height = parse_number<double>(sides.back());
  if (sides.size() > 2 || !width || !height || !std::isfinite(*width + *height))
    bad_input("--size {}: expected a width and a height, as in 1920x1080", text);
  return fmt::format("[{},{}]", *width, *height);
}

double parse_bytes(const std::string& text) {
  const std::string lower = lower_case(text);
  const size_t end = std::min(lower.find_first_not_of("0123456789."), lower.size());
  const std::string_view unit = trimmed(std::string_view(lower).substr(end));
  const size_t power = unit.empty() ? 1 : std::string_view("kmgt").find(unit[0]);
  const double number = parse_number<double>(lower.substr(0, end)).value_or(0);
  if (number <= 0 || power == std::string_view::npos)
    bad_input("--memory-limit {}: expected a size, as in 800M or 4G", text);
  return std::ldexp(number, 10 * int(power + 1));
}

void parse_shard(const std::string& text, Job& job) {
  const std::vector<std::string_view> parts = split(text, "/");
  job.schedule.shard = parse_number<int>(parts[0]).value_or(-1);
  job.schedule.shards = parse_number<int>(parts.back()).value_or(0);
  if (parts.size() != 2 || job.schedule.shard < 0 || job.schedule.shard >= job.schedule.shards)
    bad_input("--shard {}: expected I/N, with I from 0 to N - 1", text);
  if (job.schedule.join) bad_input("--join is the step after all shards, so it takes no --shard");
}

Override shorthand_override(const Shorthand& shorthand, const std::string& value) {
  const std::string option = shorthand.option;
  Override change{shorthand.pointer, json_string(value), option};
  if (option == "--env" && (value == "studio" || value == "none")) {
    change.pointer = "/environment";
  } else if (option == "--env" || option == "--cameras") {
    change.json = json_string(std::filesystem::absolute(value).native());
  } else if (option == "--background") {
    const bool is_linear = value.find(',') != std::string::npos && !value.starts_with('{') && !value.starts_with('[');
    if (is_linear || value.starts_with('[') || value.starts_with('{'))
      change.json = is_linear ? "[" + value + "]" : value;
  } else if (option != "--camera" && option != "--animation") {
    const std::optional<double> number = parse_number<double>(value.substr(value.starts_with('+') ? 1 : 0));
    if (number && std::isfinite(*number)) change.json = fmt::format("{}", *number);
    if (option == "--turntable" && number < 1) bad_input("--turntable {}: expected a number of frames, from 1", value);
  }
  return change;
}

void add_overrides(const JobArguments& arguments, Job& job) {
  const auto given = [&](const char* option) { return arguments.shorthands.contains(option); };
  if (given("--time") && !given("--animation"))
    job.subject.overrides.push_back({"/animation/clip", "true", "--time", true});
  if (given("--time") && job.subject.frames.empty())
    job.subject.overrides.push_back({"/animation/frames", "1", "--time"});
  for (const Shorthand& shorthand : shorthands()) {
    if (given(shorthand.option))
      job.subject.overrides.push_back(shorthand_override(shorthand, arguments.shorthands.at(shorthand.option)));
  }
  if (arguments.ground) job.subject.overrides.push_back({"/ground", "true", "--ground", true});
  std::vector<std::string> views;
  for (const std::string& view : arguments.views) views.push_back(json_string(view));
  if (!views.empty()) job.subject.overrides.push_back({"/views", "[" + join(views) + "]", "--view"});
  for (const std::string& set : arguments.sets) {
    const size_t equals = set.find('=');
    if (equals == std::string::npos) bad_input("--set {}: expected POINTER=JSON, as in /camera/fov=30", set);
    job.subject.overrides.push_back({set.substr(0, equals), json_or_word(set.substr(equals + 1)), "--set"});
  }
}

std::string as_word(Field value) {
  if (value.is_text()) return value.text();
  if (!value.is_list() || !value.item(0).is_number()) return value.dump();
  const std::string list = value.dump();
  return list.substr(1, list.size() - 2);  // a size, two angles, a colour or frames
}

/// "assetRoot" and "asset_root" are --asset-root.
std::string option_of(std::string_view key) {
  if (key == "outputs" || key == "views" || key == "variants" || key == "sizes") key.remove_suffix(1);
  if (key == "o") key = "output";
  if (key == "overrides") key = "set";
  std::string option = "--";
  for (const char letter : key)
    option += std::isupper(static_cast<unsigned char>(letter)) != 0 ? "-" + lower_case({letter})
                                                                    : std::string(1, letter == '_' ? '-' : letter);
  return option;
}

void add_words(std::string_view key, Field value, std::vector<std::string>& words) {
  const std::string option = option_of(key);
  if (value.is_object() && (option == "--set" || option == "--output")) {
    for (const auto& [name, member] : value.members())
      words.push_back(fmt::format("{}={}={}", option, name, option == "--set" ? member.dump() : member.text()));
    return;
  }
  const bool is_several = value.is_list() && !value.item(0).is_number();
  for (const Field each : is_several ? value.items() : std::vector{value}) {
    if (is_several && option == "--size" && each.is_text() && parse_number<double>(each.text()))
      each.expected("a size");
    if (as_word(each).empty()) each.fail("the value is empty");
    if (each.dump() != "null") words.push_back(option + "=" + as_word(each));
  }
}

}  // namespace

Job make_job(const JobArguments& arguments) {
  Job job = arguments.job;
  for (const std::string& output : job.delivery.outputs) (void)Output(output);
  for (const std::string& size : arguments.sizes) job.subject.sizes.push_back(size_json(size));
  if (!arguments.shard.empty()) parse_shard(arguments.shard, job);
  if (!arguments.memory_limit.empty()) job.schedule.memory_limit = parse_bytes(arguments.memory_limit);
  if (job.check.update && job.check.reference.empty()) bad_input("--update needs --reference");
  const std::string device = lower_case(job.subject.device);
  if (device != "auto" && device != "cpu" && device != "gpu" && !parse_number<size_t>(device) && device.size() < 32) {
    bad_input("--device {}: expected auto, cpu, gpu, or an index or UUID from `limn devices`", job.subject.device);
  }
  add_overrides(arguments, job);
  return job;
}

std::vector<Job> jobs_of_line(std::string_view line, const std::string& place, const JobArguments& defaults) {
  Job failed = make_job(defaults);
  failed.input = place;
  try {
    const Document document(std::string(line), place, false);
    const Field root = document.root();
    if (root["id"]) failed.id = root["id"].dump();
    std::vector<std::string> words;
    for (const auto& [key, value] : root.members()) {
      if (key != "input" && key != "id" && key != "name") add_words(key, value, words);
    }
    const std::string& input = root.required("input").text();
    std::vector<Job> jobs = within(
        place, [&] { return expand_inputs(make_job(parse_job_arguments(words, defaults)), {input}, print_warning); });
    for (Job& job : jobs) job.id = failed.id;
    if (jobs.size() == 1) jobs[0].name = root["name"].text_or(jobs[0].name);
    return jobs;
  } catch (const Error& error) {
    failed.problem = error.what();
    return {failed};
  }
}

}  // namespace limn
