#include <set>

#include "base/parallel.h"
#include "base/text.h"
#include "batch/machine.h"
#include "batch/path_ledger.h"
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

/// Two files to compare, and where a picture of their differences goes, if anywhere.
struct Pairing {
  std::string name;
  Path expected;
  Path actual;
  Path diff;
};

std::vector<Pairing> pair_folders(const Path& expected, const Path& actual, const Path& diffs) {
  std::set<Path> names;
  add_images(expected, names);
  add_images(actual, names);
  if (names.empty()) bad_input("neither {} nor {} holds an image", expected.string(), actual.string());
  std::map<Path, int> stems;
  for (const Path& name : names) ++stems[Path(name).replace_extension()];
  std::vector<Pairing> pairings;
  for (const Path& name : names) {
    const Path stem = Path(name).replace_extension();
    const Path diff = (stems[stem] == 1 || name.extension() == ".png" ? stem : name).string() + ".png";
    pairings.push_back({name, expected / name, actual / name, diffs.empty() ? Path() : diffs / diff});
  }
  return pairings;
}

void check_outputs(const Arguments& arguments, const std::vector<Pairing>& pairings, bool folders) {
  PathLedger ledger;
  ledger.add_input(arguments.render.job.check.compare.ignore);
  for (const Pairing& pairing : pairings) {
    ledger.add_input(pairing.expected);
    ledger.add_input(pairing.actual);
  }
  for (const Pairing& pairing : pairings) ledger.add_output(pairing.diff, folders ? Access::WriteOwn : Access::Write);
  for (const std::string& report : {arguments.reports.json, arguments.reports.junit, arguments.reports.html})
    ledger.add_output(report);
}

}  // namespace

int compare_command(const Arguments& arguments) {
  const Path expected = arguments.render.inputs[0];
  const Path actual = arguments.render.inputs[1];
  const Check& options = arguments.render.job.check;
  std::error_code ignored;
  for (const Path& path : {expected, actual}) {
    if (!fs::exists(path, ignored)) bad_input("{}: No such file or directory", path.string());
  }
  const bool folders = fs::is_directory(expected, ignored);
  if (folders != fs::is_directory(actual, ignored)) bad_input("compare takes two images or two folders");
  if (!folders && !options.diff.empty() && options.diff != "-" && extension_of(options.diff) != ".png")
    bad_input("--diff {}: the picture is a .png", options.diff);
  const Pairing given{actual.filename(), expected, actual, options.diff};
  const std::vector<Pairing> pairings = folders ? pair_folders(expected, actual, options.diff) : std::vector{given};
  check_outputs(arguments, pairings, folders);

  std::vector<Comparison> comparisons(pairings.size());
  std::vector<Status> statuses(pairings.size(), Status::Done);
  parallel_for(pairings.size(), usable_cpus(read_allowance()), [&](size_t i) {
    const Pairing& pairing = pairings[i];
    const auto compare_to = [&](const Path& diff) {
      return compare_files(pairing.name, pairing.expected, pairing.actual, options.compare, diff);
    };
    try {
      comparisons[i] = compare_to(folders ? Path() : pairing.diff);
      if (folders && !comparisons[i].problem.empty() && !pairing.diff.empty()) compare_to(pairing.diff);
      if (!comparisons[i].problem.empty()) statuses[i] = Status::Different;
    } catch (const Error& error) {  // the reports must show it
      comparisons[i] = {pairing.name, pairing.expected, pairing.actual, error.what()};
      statuses[i] = error.status();
    }
  });

  size_t failures = 0;
  for (const Comparison& comparison : comparisons) {
    if (comparison.problem.empty()) continue;
    print_problem(fmt::format("{}: {}", comparison.name, comparison.problem));
    ++failures;
  }
  if (!arguments.quiet) print_problem(fmt::format("{} of {} match", comparisons.size() - failures, comparisons.size()));
  report_comparisons(comparisons, arguments.reports, options.compare);
  return int(std::ranges::max(statuses));
}

}  // namespace limn
