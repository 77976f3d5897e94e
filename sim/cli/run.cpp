#include <functional>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/json.hpp"
#include "sim/output/result_file.hpp"
#include "sim/output/run_report.hpp"
#include "sim/run/simulation.hpp"

namespace racksim {
namespace {

ExitStatus run(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  const ScenarioFile file = open_scenario(arguments.operands.front(), arguments, catalog);
  const Scenario scenario = file.read();
  file.check_sweep();
  const std::optional<std::string> output = checked_output(arguments);

  RunResult result;
  {
    ProgressBar bar{arguments};
    result = simulate(scenario, {arguments.has("audit"), !arguments.has("no-shortcuts"), output.has_value(),
                                 std::ref(bar)});
  }
  print_warnings(arguments, result.warnings);
  const std::string json = json_text(result);
  if (output)
    write_result_file(*output, {std::string{program_version()}, scenario.seed, scenario.resolved, json,
                                std::move(result.tables)});
  print(arguments.has("json") ? json : run_report(scenario, result));
  return slo_status(arguments, result.missed_an_slo());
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
           {"audit", "", "Check every invariant after every event."},
           {"no-shortcuts", "", "Make every step an event that visits every request."}},
          run};
}

}  // namespace racksim
