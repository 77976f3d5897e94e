#include "sim/study/compare.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/result_file.hpp"
#include "sim/study/points_table.hpp"
#include "sim/study/study_report.hpp"

namespace racksim {
namespace {

/// A file's stem, unless another operand has the same one.
std::string candidate_name(const std::string& file, const std::vector<std::string>& files) {
  const auto stem = [](const std::string& path) { return std::filesystem::path{path}.stem().string(); };
  return std::ranges::count(files, stem(file), stem) == 1 ? stem(file) : file;
}

ResultFile result_file(const std::vector<Candidate>& candidates, const std::string& json) {
  std::vector<PointResult> points;
  std::string scenarios;
  for (const Candidate& candidate : candidates) {
    points.push_back({{candidate.name}, candidate.result});
    scenarios += "---\n" + candidate.scenario.resolved;
  }
  return {std::string{program_version()},
          candidates.front().scenario.seed,
          scenarios,
          json,
          {points_table(points)}};
}

ExitStatus compare(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  std::vector<Candidate> candidates;
  for (const std::string& path : arguments.operands) {
    const ScenarioFile file = open_scenario(path, arguments, catalog);
    SweepPoint same_seed;
    if (!candidates.empty() && file.seed() != candidates.front().scenario.seed) {
      same_seed.changes.push_back({"seed", Node::scalar(std::to_string(candidates.front().scenario.seed))});
    }
    Scenario& scenario =
        candidates.emplace_back(Candidate{candidate_name(path, arguments.operands), file.read(same_seed)})
            .scenario;
    if (scenario.seed != file.seed())
      scenario.warnings.push_back(
          fmt::format("seed: {} gives way to the first candidate's {}", file.seed(), scenario.seed));
  }
  const std::size_t jobs = job_count(arguments);
  const std::optional<std::string> output = checked_output(arguments);
  {
    ProgressBar bar{arguments};
    run_comparison(candidates, jobs, std::ref(bar));
  }
  for (const Candidate& candidate : candidates)
    print_warnings(arguments, candidate.result.warnings, candidate.name);
  const std::string json = comparison_json(candidates);
  if (output) write_result_file(*output, result_file(candidates, json));
  print(arguments.has("json") ? json : comparison_report(candidates));
  return slo_status(arguments, std::ranges::any_of(candidates, [](const Candidate& each) {
                      return each.result.missed_an_slo();
                    }));
}

}  // namespace

Command compare_command() {
  return {"compare",
          "A.yaml B.yaml ...",
          2,
          SIZE_MAX,
          "Run candidates on the same requests, and show them side by side.",
          {option::jobs, option::set, option::seed, option::json, option::output, option::catalog,
           option::quiet, option::require_slo},
          compare};
}

}  // namespace racksim
