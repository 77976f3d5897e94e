#include <nlohmann/json.hpp>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/input/schema/scenario_schema.hpp"
#include "sim/output/json.hpp"

namespace racksim::cli {
namespace {

ExitStatus show_schema(const Arguments& arguments) {
  print(json_text(scenario_schema(open_catalog(arguments))));
  return ExitStatus::done;
}

}  // namespace

Command schema_command() {
  return {"schema",          "",         0, 0, "Print a JSON Schema of the scenario format, for editors.",
          {option::catalog}, show_schema};
}

}  // namespace racksim::cli
