#include <nlohmann/json.hpp>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/core/text.hpp"
#include "sim/input/launch/launch_script.hpp"
#include "sim/output/json.hpp"
#include "sim/output/run_report.hpp"

namespace racksim::cli {
namespace {

/// A script's notes hold for all its servers, so it has one deployment.
std::size_t deployment_to_launch(const Arguments& arguments, const Scenario& scenario) {
  const std::optional<std::string> chosen = arguments.value("deployment");
  std::vector<std::string> names;
  for (std::size_t index = 0; index < scenario.deployments.size(); ++index) {
    const DeploymentSpec& spec = scenario.deployments[index];
    if (spec.role == Role::decode) continue;
    names.push_back(spec.name.substr(0, spec.name.find('.')));
    if (names.back() == chosen) return index;
  }
  if (names.empty()) throw InputError{{"--launch"}, "the scenario has no deployment"};
  if (chosen)
    throw InputError{{"--deployment"}, "unknown deployment '{}'; {}", *chosen, suggest(*chosen, names)};
  if (names.size() > 1) throw InputError{{"--launch"}, "add --deployment with one of: {}", join(names)};
  return 0;
}

ExitStatus print_launch_script(const Arguments& arguments, const Scenario& scenario, const Catalog& catalog) {
  const std::size_t index = deployment_to_launch(arguments, scenario);
  const std::optional<std::string> script = launch::launch_script(scenario, index, catalog);
  if (!script) {
    throw InputError{scenario.deployments[index].origin,
                     "--launch needs an LLM on one of the engines vllm, sglang, trtllm and atom"};
  }
  print_warnings(arguments, scenario.warnings);
  print(*script);
  return ExitStatus::done;
}

ExitStatus check(const Arguments& arguments) {
  if (arguments.has("deployment") && !arguments.has("launch"))
    throw InputError{{"--deployment"}, "has no effect without --launch"};
  if (arguments.has("launch") && (arguments.has("json") || arguments.has("resolved")))
    throw InputError{{"--launch"},
                     "prints only a script, so it cannot be combined with --json or --resolved"};
  const Catalog catalog = open_catalog(arguments);
  const ScenarioFile file = open_scenario(arguments.operands.front(), arguments, catalog);
  const Scenario scenario = file.read();
  file.check_sweep();
  if (arguments.has("launch")) return print_launch_script(arguments, scenario, catalog);
  const Plan plan = make_plan(scenario);
  print_warnings(arguments, plan.warnings);
  if (arguments.has("json")) {
    Json json = to_json(plan);
    if (arguments.has("resolved")) json["resolved"] = scenario.resolved();
    print(json_text(json));
  } else {
    print(arguments.has("resolved") ? scenario.resolved() : plan_report(scenario, plan));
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
           {"resolved", "", "Print the scenario with every default and catalog value spelt out."},
           {"launch", "", "Print a shell script that starts the deployment on its real engine."},
           {"deployment", "NAME", "The deployment that --launch starts, if there are several."}},
          check};
}

}  // namespace racksim::cli
