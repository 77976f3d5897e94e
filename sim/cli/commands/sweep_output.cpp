#include "sim/cli/commands/sweep_output.hpp"

#include <nlohmann/json.hpp>

#include "sim/cli/console.hpp"
#include "sim/cli/shared_options.hpp"
#include "sim/output/json.hpp"
#include "sim/study/sweep/points_table.hpp"
#include "sim/study/sweep/report.hpp"
#include "sim/study/sweep/shards.hpp"

namespace racksim::cli {
namespace {

/// NumPy cannot read one text of 2 GiB.
constexpr std::size_t most_summary_bytes = 2'000'000'000;

ResultFile result_file(const Arguments& arguments, const sweep::Journal& sweep, std::size_t json_bytes) {
  const sweep::SweepHeader& header = sweep.header();
  ResultFile file{header.version, header.seed, header.scenario, json_text(json_document("sweep"))};
  if (json_bytes <= most_summary_bytes) {
    file.long_summary = sweep_json(sweep.records());
  } else {
    print_warnings(arguments,
                   {"the summary would pass 2 GB, so the file has these points only in its tables"});
  }
  file.long_tables.push_back(points_table(sweep.records()));
  if (header.requests) file.long_tables.push_back(sweep.requests());
  if (arguments.has("shard")) file.long_tables.push_back(shard_table(sweep));
  return file;
}

}  // namespace

std::filesystem::path scratch_folder(const std::optional<std::string>& output) {
  return output ? std::filesystem::path{*output}.parent_path() : std::filesystem::temp_directory_path();
}

ExitStatus output_sweep(const Arguments& arguments, const sweep::Journal& sweep,
                        const std::optional<std::string>& output) {
  const sweep::PointRecords points = sweep.records();
  std::size_t json_bytes = 0;
  bool missed_an_slo = false;
  bool any_ran = false;
  points([&](const sweep::PointRecord& point) {
    any_ran = any_ran || point.error.empty();
    json_bytes += point.json.size();
    missed_an_slo = missed_an_slo || point.missed_an_slo;
  });
  if (output) {
    write_result_file(*output, result_file(arguments, sweep, json_bytes));
    sweep.remove_file();
  }
  print_warnings(arguments, sweep_warnings(points));
  if (!any_ran && arguments.has("require-slo"))
    print_warnings(arguments, {"--require-slo: no point could run, so no SLO was tested"});
  (arguments.has("json") ? sweep_json(points) : sweep_report(sweep.header().axes, points))(print);
  return slo_status(arguments, missed_an_slo);
}

}  // namespace racksim::cli
