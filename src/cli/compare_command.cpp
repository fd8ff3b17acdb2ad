#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "batch/machine.h"
#include "cli/reporter.h"
#include "cli/subcommands.h"

namespace limn {
namespace {

namespace fs = std::filesystem;

void add_images(const Path& folder, std::set<Path>& names) {
  const std::set<std::string> extensions = {".png", ".jpg", ".jpeg", ".webp", ".tga", ".bmp", ".exr"};
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (extensions.contains(extension_of(entry.path())) && !entry.is_directory())
      names.insert(entry.path().lexically_relative(folder));
  }
}

std::vector<Comparison> compare_folders(const Path& expected, const Path& actual, const Job& options) {
  std::set<Path> found;
  add_images(expected, found);
  add_images(actual, found);
  if (found.empty()) bad_input("neither {} nor {} holds an image", expected.string(), actual.string());
  const std::vector<Path> names(found.begin(), found.end());
  std::vector<Comparison> comparisons(names.size());
  parallel_for(names.size(), usable_cpus(read_allowance()), [&](size_t i) {
    const auto compare_to = [&](const Path& diff) {
      return compare_files(names[i], expected / names[i], actual / names[i], options.compare, diff);
    };
    comparisons[i] = compare_to({});
    if (!comparisons[i].problem.empty() && !options.diff.empty())
      compare_to(Path(options.diff / names[i]).replace_extension(".png"));
  });
  return comparisons;
}

}  // namespace

int compare_command(const Arguments& arguments) {
  const Path expected = arguments.render.inputs[0];
  const Path actual = arguments.render.inputs[1];
  const Job& options = arguments.render.job;
  std::error_code ignored;
  for (const Path& path : {expected, actual}) {
    if (!fs::exists(path, ignored)) bad_input("{}: No such file or directory", path.string());
    for (const std::string& output :
         {options.diff, arguments.reports.json, arguments.reports.junit, arguments.reports.html}) {
      if (fs::equivalent(output, path, ignored)) bad_input("the output {} is also an input", output);
    }
  }
  const bool folders = fs::is_directory(expected, ignored);
  if (folders != fs::is_directory(actual, ignored)) bad_input("compare takes two images or two folders");
  if (!folders && !options.diff.empty() && options.diff != "-" && extension_of(options.diff) != ".png")
    bad_input("--diff {}: the picture is a .png", options.diff);
  const std::vector<Comparison> comparisons =
      folders ? compare_folders(expected, actual, options)
              : std::vector{compare_files(actual.filename(), expected, actual, options.compare, options.diff)};

  size_t failures = 0;
  for (const Comparison& comparison : comparisons) {
    if (comparison.problem.empty()) continue;
    print_problem(fmt::format("{}: {}", comparison.name, comparison.problem));
    ++failures;
  }
  if (!arguments.quiet) print_problem(fmt::format("{} of {} match", comparisons.size() - failures, comparisons.size()));
  return int(report_comparisons(comparisons, arguments.reports, options.compare) ? Status::Done : Status::Different);
}

}  // namespace limn
