#include "sim/study/compare/compare.hpp"

#include <algorithm>
#include <deque>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/result_file.hpp"
#include "sim/study/compare/report.hpp"
#include "sim/study/ranges/bands.hpp"
#include "sim/study/ranges/report.hpp"
#include "sim/study/ranges/winner.hpp"
#include "sim/study/sweep/points_table.hpp"

namespace racksim::cli {
namespace {

using compare::Candidate;
using ranges::RangeStudy;

/// A file's stem, unless another operand has the same one.
std::string candidate_name(const std::string& file, const std::vector<std::string>& files) {
  const auto stem = [](const std::string& path) { return std::filesystem::path{path}.stem().string(); };
  return std::ranges::count(files, stem(file), stem) == 1 ? stem(file) : file;
}

ResultFile result_file(const std::vector<Candidate>& candidates, const std::string& json,
                       const std::optional<RangeStudy>& study) {
  std::vector<sweep::PointResult> points;
  std::string scenarios;
  for (const Candidate& candidate : candidates) {
    points.push_back({{candidate.name}, {candidate.result}});
    scenarios += "---\n" + candidate.scenario.resolved();
  }
  std::vector<Table> tables{points_table(points)};
  if (study) std::ranges::move(range_tables(*study), std::back_inserter(tables));
  return {program_version(), candidates.front().scenario.seed, scenarios, json, std::move(tables)};
}

std::string report(const std::vector<Candidate>& candidates, const compare::PairedStudy& paired,
                   const std::optional<RangeStudy>& study) {
  const std::string text = comparison_report(candidates) + paired_report(paired, candidates.front().name);
  if (study) return text + survival_report(*study);
  const bool extrapolated = std::ranges::any_of(candidates, &RunResult::is_extrapolated, &Candidate::result);
  return text +
         (extrapolated ? "\nA deployment is extrapolated; --ranges says whether the winner survives.\n" : "");
}

ExitStatus compare_candidates(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  std::vector<Candidate> candidates;
  std::deque<ScenarioFile> files;
  for (const std::string& path : arguments.operands) {
    const ScenarioFile& file = files.emplace_back(open_scenario(path, arguments, catalog));
    std::vector<Change> same_seed;
    if (!candidates.empty() && file.seed() != candidates.front().scenario.seed)
      same_seed.push_back({"seed", Node::scalar(std::to_string(candidates.front().scenario.seed))});
    candidates.push_back(
        {candidate_name(path, arguments.operands), &file, same_seed, file.read({.changes = same_seed})});
    Scenario& scenario = candidates.back().scenario;
    if (scenario.seed != file.seed())
      scenario.warnings.push_back(
          fmt::format("seed: {} is replaced by the first candidate's {}", file.seed(), scenario.seed));
  }
  const std::size_t replications = replication_count(arguments);
  const std::optional<std::string> output = checked_output(arguments);
  for (const ScenarioFile& file : files) refuse_input(arguments, "output", file);
  const std::optional<std::size_t> draws = draw_count(arguments);
  const compare::PairedStudy paired = run_comparison(candidates, replications, experiment_of(arguments));
  for (const Candidate& candidate : candidates)
    print_warnings(arguments, candidate.result.warnings, candidate.name);
  print_warnings(arguments, paired_warnings(paired));
  std::optional<RangeStudy> study;
  if (draws)
    study = ranges::run_ranges(candidates, catalog, *draws, ranges::against_the_winners,
                               experiment_of(arguments));
  Json document = study ? comparison_document(candidates, *study) : comparison_document(candidates);
  add_differences(document, paired);
  const std::string json = json_text(document);
  if (output) {
    ResultFile file = result_file(candidates, json, study);
    if (!paired.differences.empty()) file.tables.push_back(differences_table(paired));
    write_result_file(*output, file);
  }
  print(arguments.has("json") ? json : report(candidates, paired, study));
  if (study) return slo_status(arguments, misses_an_slo_somewhere(*study));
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
          with_simulation_options(
              {option::replications,
               option::jobs,
               option::require_slo,
               {"ranges", "", "Also say whether the winner survives the ranges of the catalog's estimates."},
               option::draws}),
          compare_candidates};
}

}  // namespace racksim::cli
