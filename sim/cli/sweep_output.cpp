#include "sim/cli/sweep_output.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/result_file.hpp"
#include "sim/study/journal.hpp"
#include "sim/study/points_table.hpp"
#include "sim/study/study_report.hpp"

namespace racksim {
namespace {

/// Each warning once, with the first point that gave it.
void print_point_warnings(const Arguments& arguments, const std::vector<PointRecord>& records) {
  std::map<std::string, std::vector<std::size_t>> givers;
  for (const PointRecord& record : records) {
    for (const std::string& warning : record.warnings) givers[warning].push_back(record.point);
  }
  for (const auto& [warning, indices] : givers) {
    print_warnings(arguments, {warning},
                   fmt::format("point {}{}", indices.front(),
                               indices.size() > 1 ? fmt::format(" and {} more", indices.size() - 1) : ""));
  }
}

}  // namespace

void write_sweep(const std::string& path, const SweepResult& sweep, bool for_merging) {
  const SweepHeader& header = sweep.header;
  ResultFile file{
      header.version, header.seed, header.scenario, sweep_json(sweep.records), {points_table(sweep.records)}};
  if (for_merging) file.tables.push_back(shard_table(sweep));
  write_result_file(path, file);
}

ExitStatus print_sweep(const Arguments& arguments, const SweepResult& sweep) {
  print_point_warnings(arguments, sweep.records);
  print(arguments.has("json") ? sweep_json(sweep.records) : sweep_report(sweep.header.axes, sweep.records));
  return slo_status(arguments, std::ranges::any_of(sweep.records, &PointRecord::missed_an_slo));
}

}  // namespace racksim
