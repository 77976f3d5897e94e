#include "sim/study/explain/explain.hpp"

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/result_file.hpp"
#include "sim/study/explain/report.hpp"

namespace racksim::cli {
namespace {

ExitStatus explain_scenario(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  const ScenarioFile file = open_scenario(arguments.operands.front(), arguments, catalog);
  const Scenario scenario = file.read();
  const auto choice =
      explain::read_question(scenario, arguments.value("workload"), arguments.value("metric"));
  const std::optional<std::string> output = checked_output(arguments, file);
  auto found = explain::explain(file, scenario, choice, experiment_of(arguments));
  print_warnings(arguments, found.result.warnings);
  const std::string json = explanation_json(scenario, found);
  if (output) {
    std::vector<Table> tables = std::move(found.result.tables);
    tables.push_back(remedies_table(found));
    write_result_file(*output,
                      {program_version(), scenario.seed, scenario.resolved(), json, std::move(tables)});
  }
  print(arguments.has("json") ? json : explanation_report(scenario, found));
  return slo_status(arguments, found.result.missed_an_slo());
}

}  // namespace

Command explain_command() {
  return {"explain",
          "SCENARIO",
          1,
          1,
          "Say why the p99 is high: remove each suspect, double each resource, and rank the remedies.",
          with_simulation_options(
              {{"workload", "NAME",
                "The workload to explain; by default the one that misses an SLO by most, or else the first."},
               {"metric", "NAME",
                "latency, ttft, tpot or itl; by default the SLO missed by most, or else latency."},
               option::jobs,
               option::require_slo}),
          explain_scenario};
}

}  // namespace racksim::cli
