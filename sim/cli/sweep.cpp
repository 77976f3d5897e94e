#include "sim/study/sweep.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/result_file.hpp"
#include "sim/study/points_table.hpp"
#include "sim/study/study_report.hpp"

namespace racksim {
namespace {

/// Each warning once, with the first point that gave it.
void print_point_warnings(const Arguments& arguments, const std::vector<PointResult>& points) {
  std::map<std::string, std::vector<std::size_t>> givers;
  for (std::size_t index = 0; index < points.size(); ++index) {
    const std::optional<RunResult>& result = points[index].result;
    if (!result) continue;
    for (const std::string& warning : result->warnings) givers[warning].push_back(index);
  }
  for (const auto& [warning, indices] : givers) {
    print_warnings(arguments, {warning},
                   fmt::format("point {}{}", indices.front(),
                               indices.size() > 1 ? fmt::format(" and {} more", indices.size() - 1) : ""));
  }
}

ExitStatus sweep(const Arguments& arguments) {
  const Catalog catalog = open_catalog(arguments);
  ScenarioFile file = open_scenario(arguments.operands.front(), arguments, catalog);
  for (const std::string& text : arguments.all("vary")) file.add_axis(parse_change(text, "--vary"));
  if (file.sweep().empty()) {
    throw InputError{{arguments.operands.front()},
                     "there is nothing to sweep; add a 'sweep' block, or pass --vary 'PATH=[V1, V2]'"};
  }
  const std::size_t jobs = job_count(arguments);
  const std::optional<std::string> output = checked_output(arguments);

  std::vector<PointResult> points;
  {
    ProgressBar bar{arguments};
    points = run_sweep(file, jobs, std::ref(bar));
  }
  print_point_warnings(arguments, points);
  const std::string json = sweep_json(points);
  if (output)
    write_result_file(
        *output,
        {std::string{program_version()}, file.seed(), file.resolved(), json, {points_table(points)}});
  print(arguments.has("json") ? json : sweep_report(file.sweep(), points));
  return slo_status(arguments, std::ranges::any_of(points, [](const PointResult& each) {
                      return each.result && each.result->missed_an_slo();
                    }));
}

}  // namespace

Command sweep_command() {
  return {"sweep",
          "SCENARIO",
          1,
          1,
          "Run every point of the scenario's sweep.",
          {{"vary", "PATH=[V1, V2]",
            "Add an axis to the grid, or replace the one with this path. Repeatable.", true},
           option::jobs,
           option::set,
           option::seed,
           option::json,
           option::output,
           option::catalog,
           option::quiet,
           option::require_slo},
          sweep};
}

}  // namespace racksim
