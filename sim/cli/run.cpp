#include <algorithm>
#include <functional>
#include <utility>

#include "sim/cli/console.hpp"
#include "sim/cli/range_options.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/json.hpp"
#include "sim/output/result_file.hpp"
#include "sim/output/run_report.hpp"
#include "sim/run/simulation.hpp"
#include "sim/study/bands.hpp"
#include "sim/study/ranges_data.hpp"
#include "sim/study/ranges_report.hpp"

namespace racksim {
namespace {

ExitStatus run(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  const ScenarioFile file = open_scenario(arguments.operands.front(), arguments, catalog);
  const Scenario scenario = file.read();
  file.check_sweep();
  const std::optional<std::string> output = checked_output(arguments);
  std::optional<RangeOptions> ranges = range_options(arguments);
  if (!ranges && arguments.has("jobs"))
    throw InputError{{"--jobs"}, "one run takes one thread, so it has no effect without --ranges"};

  RunResult result;
  {
    ProgressBar bar{arguments};
    result = simulate(scenario, {arguments.has("audit"), !arguments.has("no-shortcuts"), output.has_value(),
                                 std::ref(bar)});
  }
  print_warnings(arguments, result.warnings);
  std::vector<Table> tables = std::exchange(result.tables, {});
  std::string json = json_text(result);
  std::string report = run_report(scenario, result);
  bool missed = result.missed_an_slo();
  if (ranges) {
    ProgressBar bar{arguments};
    ranges->on_progress = std::ref(bar);
    const RangeStudy study =
        run_ranges({{.file = &file, .result = &result}}, catalog, *ranges, best_and_worst);
    json = run_json(result, study);
    report += bands_report(study);
    missed = misses_an_slo_somewhere(study);
    if (output) std::ranges::move(range_tables(study), std::back_inserter(tables));
  } else if (result.is_extrapolated()) {
    report += "\nThe device is extrapolated; --ranges gives a band.\n";
  }
  if (output)
    write_result_file(
        *output, {std::string{program_version()}, scenario.seed, scenario.resolved, json, std::move(tables)});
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
          {option::set,
           option::seed,
           option::json,
           option::output,
           option::catalog,
           option::quiet,
           option::require_slo,
           {"ranges", "", "Also run across the ranges of the catalog's estimates, for a band."},
           option::draws,
           {"jobs,j", "N", "With --ranges, run on N threads; by default one for each core."},
           {"audit", "", "Check every invariant after every event."},
           {"no-shortcuts", "", "Make every step an event that visits every request."}},
          run};
}

}  // namespace racksim
