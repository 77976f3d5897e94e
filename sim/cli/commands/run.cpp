#include <algorithm>
#include <filesystem>
#include <utility>

#include <fmt/core.h>

#include "sim/cli/console.hpp"
#include "sim/cli/option_values.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/core/text.hpp"
#include "sim/output/atomic_file.hpp"
#include "sim/output/json.hpp"
#include "sim/output/result_file.hpp"
#include "sim/output/run_report.hpp"
#include "sim/output/timeline.hpp"
#include "sim/run/simulation.hpp"
#include "sim/study/ranges/bands.hpp"
#include "sim/study/ranges/report.hpp"

namespace racksim::cli {
namespace {

std::optional<Timeline> chosen_timeline(const Arguments& arguments, const Scenario& scenario) {
  constexpr double usual_span_s = 2;
  for (const char* name : {"timeline-at", "timeline-for"}) {
    if (arguments.has(name) && !arguments.has("timeline"))
      throw InputError{{fmt::format("--{}", name)}, "has no effect without --timeline"};
  }
  if (!arguments.has("timeline")) return std::nullopt;
  check_output_path(option_text(arguments, "timeline"));
  if (arguments.value("timeline") == arguments.value("output"))
    throw InputError{{"--timeline"}, "names the same file as -o"};
  if (is_hdf5(option_text(arguments, "timeline")))
    throw InputError{{"--timeline"}, "names an earlier result, and a timeline is JSON; choose another name"};
  const auto file_of = [&](const char* name) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(option_text(arguments, name)));
  };
  if (arguments.has("output") && file_of("timeline") == file_of("output"))
    print_warnings(arguments, {"--timeline: names the same file as -o, so the result will replace it"});
  const auto seconds = [&](const char* name, bool may_be_zero, double otherwise) {
    return arguments.has(name)
               ? option_number(arguments, name, Dimension::time, {0, may_be_zero, horizon_seconds / 2})
               : otherwise;
  };
  const Instant from = Instant::from_seconds(seconds("timeline-at", true, scenario.warmup_end.seconds()));
  return Timeline{scenario.topology, from, from.after_seconds(seconds("timeline-for", false, usual_span_s))};
}

void write_timeline(const Arguments& arguments, const Timeline& timeline, const RunResult& result) {
  if (timeline.start().seconds() >= result.simulated_s)
    print_warnings(arguments, {"--timeline: the run ended at " + format_seconds(result.simulated_s) +
                               ", before the window"});
  const std::string text = timeline.text(result.tables);
  write_atomically(option_text(arguments, "timeline"), std::as_bytes(std::span{text}));
}

/// Empty unless a deployment that does not name its `software` has much to gain from its maturing.
std::string projection_of(const ScenarioFile& file, const Scenario& scenario, const RunResult& result) {
  SweepPoint mature;
  for (const DeploymentSpec& spec : scenario.deployments) {
    if (spec.llm() == nullptr || !spec.llm()->software.invites_projection()) continue;
    mature.changes.push_back(
        {spec.origin.key + ".software", Node::scalar("mature", spec.origin), spec.origin});
  }
  return mature.changes.empty() ? "" : projection_report(result, simulate(file.read(mature), RunOptions{}));
}

ExitStatus run(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  const ScenarioFile file = open_scenario(arguments.operands.front(), arguments, catalog);
  const Scenario scenario = file.read();
  file.check_sweep();
  const std::optional<std::string> output = checked_output(arguments, file);
  const std::optional<std::size_t> draws = draw_count(arguments);
  if (job_count(arguments) > 0 && !draws)
    throw InputError{{"--jobs"}, "one run takes one thread, so it has no effect without --ranges"};
  std::optional<Timeline> timeline = chosen_timeline(arguments, scenario);
  refuse_input(arguments, "timeline", file);

  RunOptions options{.audit = arguments.has("audit"),
                     .shortcuts = !arguments.has("no-shortcuts"),
                     .keep_rows = output || timeline,
                     .step_log = timeline ? &*timeline : nullptr};
  options.on_progress = progress_bar(arguments);
  RunResult result = simulate(scenario, options);
  print_warnings(arguments, result.warnings);
  if (timeline) write_timeline(arguments, *timeline, result);
  std::vector<Table> tables = std::exchange(result.tables, {});
  std::string json = json_text(result);
  std::string report = run_report(scenario, result);
  bool missed = result.missed_an_slo();
  if (draws) {
    const auto study = ranges::run_ranges({{.file = &file, .result = result}}, catalog, *draws,
                                          ranges::best_and_worst, experiment_of(arguments));
    json = run_json(result, study);
    report += bands_report(study);
    missed = misses_an_slo_somewhere(study);
    if (output) std::ranges::move(range_tables(study), std::back_inserter(tables));
  }
  if (!arguments.has("json")) report += projection_of(file, scenario, result);
  if (output)
    write_result_file(*output,
                      {program_version(), scenario.seed, scenario.resolved(), json, std::move(tables)});
  print(arguments.has("json") ? json : report);
  return slo_status(arguments, missed);
}

}  // namespace

Command run_command() {
  return {"run",
          "SCENARIO",
          1,
          1,
          "Simulate a scenario, and show its percentiles and where the p99 goes.",
          with_simulation_options(
              {option::require_slo,
               {"ranges", "",
                "Also vary the catalog's estimates over their ranges, and show the band of results."},
               option::draws,
               {"jobs,j", "N", "With --ranges, run on N threads; by default one for each core."},
               {"timeline", "FILE", "Write a window of the run as a trace that Perfetto opens."},
               {"timeline-at", "TIME", "When the timeline begins; by default as the warm-up ends."},
               {"timeline-for", "TIME", "The length of the timeline; by default 2 s."},
               {"audit", "", "Check every invariant after every event."},
               {"no-shortcuts", "",
                "Turn off the fast paths: every step is an event that visits every request."}}),
          run};
}

}  // namespace racksim::cli
