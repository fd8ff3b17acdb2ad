#include "batch/references.h"

namespace limn {
namespace {

namespace fs = std::filesystem;

const Output* find_output(const std::vector<Output>& outputs, Pass pass) {
  const auto found =
      std::ranges::find_if(outputs, [&](const Output& each) { return each.pass == pass && !each.gathers(); });
  return found == outputs.end() ? nullptr : &*found;
}

bool is_folder(const std::string& given) {
  std::error_code ignored;
  return !Path(given).has_extension() || fs::is_directory(given, ignored);
}

/// `given` is a pattern, or a folder that holds files named as the output's are.
Pattern beside_output(const std::string& given, const Output& output) {
  return Pattern(is_folder(given) ? (Path(Pattern::quoted(given)) / output.pattern.split_folder().second).string()
                                  : given);
}

Pattern diff_pattern(const Job& job, const Output& color) {
  return Pattern(Path(beside_output(job.check.diff, color).text()).replace_extension(".png"));
}

/// Labels have references only in a folder.
const Output* compared_labels(const Job& job, const std::vector<Output>& outputs) {
  return is_folder(job.check.reference) ? find_output(outputs, Pass::Labels) : nullptr;
}

/// With --update, a reference that differs or cannot be read is replaced. One that still matches is left alone, so that
/// noise does not churn it.
void settle(const Job& job, const Path& expected, const Path& actual, const std::function<Comparison()>& compare,
            Outcome& outcome) {
  Comparison comparison{actual, expected, actual, "it cannot be read"};
  try {
    comparison = compare();
  } catch (const Error& error) {
    if (!job.check.update || !std::string_view(error.what()).starts_with(expected.native())) throw;
  }
  if (job.check.update && !comparison.problem.empty()) {
    write_file(expected, read_file(actual));
    outcome.written.push_back(expected);
    comparison.problem.clear();
  }
  outcome.comparisons.push_back(std::move(comparison));
}

}  // namespace

std::vector<FileUse> reference_uses(const Job& job, const std::vector<Output>& outputs) {
  if (job.check.reference.empty() || job.schedule.join) return {};
  const Output* color = find_output(outputs, Pass::Color);
  if (color == nullptr) bad_input("--reference needs an image file among the outputs");
  const Pattern reference = beside_output(job.check.reference, *color);
  if (job.check.update && extension_of(reference.text()) != extension_of(color->pattern.text()))
    bad_input("--update: {} and {} differ in format", reference.text(), color->pattern.text());

  const Access access = job.check.update ? Access::Write : Access::Read;
  std::vector<FileUse> uses = {{reference.text(), access}};
  if (const Output* labels = compared_labels(job, outputs))
    uses.push_back({beside_output(job.check.reference, *labels).text(), access});
  if (!job.check.diff.empty())
    uses.push_back({diff_pattern(job, *color).text(), is_folder(job.check.diff) ? Access::WriteOwn : Access::Write});
  return uses;
}

void compare_with_references(const Job& job, const std::vector<Output>& outputs, const NameParts& parts,
                             Outcome& outcome) {
  const Output& color = *find_output(outputs, Pass::Color);
  Path actual = color.pattern.expand(parts);
  Path expected = beside_output(job.check.reference, color).expand(parts);
  const Path diff = job.check.diff.empty() ? Path() : diff_pattern(job, color).expand(parts);
  settle(
      job, expected, actual, [&] { return compare_files(actual, expected, actual, job.check.compare, diff); }, outcome);

  const Output* labels = compared_labels(job, outputs);
  if (labels == nullptr) return;
  actual = labels->pattern.expand(parts);
  expected = beside_output(job.check.reference, *labels).expand(parts);
  std::error_code ignored;
  if (!job.check.update && !fs::exists(expected, ignored)) return;
  settle(
      job, expected, actual, [&] { return compare_labels(actual, expected, actual); }, outcome);
}

std::vector<Comparison> find_orphans(const Job& job, const std::set<Path>& compared,
                                     const std::vector<std::string>& excused) {
  const std::vector<Output> outputs =
      job.delivery.outputs.empty() ? std::vector{Output("{name}.png")}
                                   : std::vector<Output>(job.delivery.outputs.begin(), job.delivery.outputs.end());
  const Output* color = find_output(outputs, Pass::Color);
  if (color == nullptr) return {};
  const Pattern pattern = beside_output(job.check.reference, *color);
  std::set<std::string, std::less<>> excused_starts;
  for (const std::string& name : excused) {
    const std::string start = pattern.start({name, "", "", ""});
    excused_starts.insert(start);
    if (job.delivery.outputs.empty()) excused_starts.insert(Path(start).replace_extension().string() + "_");
  }
  const auto is_excused = [&](std::string_view path) {
    for (size_t length = 0; length <= path.size(); ++length) {
      if (excused_starts.contains(path.substr(0, length))) return true;
    }
    return false;
  };

  const Path folder = is_folder(job.check.reference) ? Path(job.check.reference) : pattern.split_folder().first;
  std::set<Path> orphans;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder.empty() ? "." : folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const Path path = folder.empty() ? entry->path().lexically_normal() : entry->path();
    const bool is_hidden = path.filename().native().starts_with('.');
    if (!is_hidden && pattern.matches(path) && !is_excused(path.native()) && !compared.contains(identity_of(path)))
      orphans.insert(path);
  }
  std::vector<Comparison> comparisons;
  comparisons.reserve(orphans.size());
  for (const Path& path : orphans) {
    comparisons.push_back(
        {path, path, "",
         "nothing was rendered for this reference; delete it if its model, variant or frame is meant to be gone"});
  }
  return comparisons;
}

}  // namespace limn
