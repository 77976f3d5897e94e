#include "sim/study/capacity/capacity.hpp"

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/result_file.hpp"
#include "sim/study/capacity/report.hpp"

namespace racksim::cli {
namespace {

ExitStatus show_capacity(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  const ScenarioFile file = open_scenario(arguments.operands.front(), arguments, catalog);
  const std::size_t replications = replication_count(arguments);
  const std::optional<std::string> output = checked_output(arguments, file);
  const auto study =
      capacity::find_capacity(file, replications, arguments.all("lose"), experiment_of(arguments));
  print_warnings(arguments, study.warnings);
  const std::string json = capacity_json(study);
  if (output)
    write_result_file(*output,
                      {program_version(), file.seed(), file.resolved(), json, {capacity_table(study)}});
  print(arguments.has("json") ? json : capacity_report(study));
  return ExitStatus::done;
}

}  // namespace

Command capacity_command() {
  return {"capacity",
          "SCENARIO",
          1,
          1,
          "Find the highest load that meets every SLO, and the limit that binds.",
          with_simulation_options(
              {{"lose", "NODE", "Also find it with this node down throughout. Repeatable.", true},
               option::replications,
               option::jobs}),
          show_capacity};
}

}  // namespace racksim::cli
