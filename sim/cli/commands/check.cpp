#include <nlohmann/json.hpp>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/json.hpp"
#include "sim/output/run_report.hpp"

namespace racksim::cli {
namespace {

ExitStatus check(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  const ScenarioFile file = open_scenario(arguments.operands.front(), arguments, catalog);
  const Scenario scenario = file.read();
  file.check_sweep();
  const Plan plan = make_plan(scenario);
  print_warnings(arguments, plan.warnings);
  if (arguments.has("json")) {
    Json json = to_json(plan);
    if (arguments.has("resolved")) json["resolved"] = scenario.resolved;
    print(json_text(json));
  } else {
    print(arguments.has("resolved") ? scenario.resolved : plan_report(scenario, plan));
  }
  return ExitStatus::done;
}

}  // namespace

Command check_command() {
  return {"check",
          "SCENARIO",
          1,
          1,
          "Validate a scenario, and show its memory fit, placement and rough capacity.",
          {option::set,
           option::seed,
           option::json,
           option::catalog,
           option::relative_to,
           option::root,
           option::quiet,
           {"resolved", "", "Print the scenario with every default and catalog value spelt out."}},
          check};
}

}  // namespace racksim::cli
