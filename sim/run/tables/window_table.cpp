#include "sim/run/tables/window_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include <fmt/core.h>

#include "sim/run/result.hpp"

namespace racksim {
namespace {

constexpr std::array<std::string_view, 3> timed{"latency", "ttft", "tpot"};

/// Rows of the `requests` table, for each row of this one.
using Cells = std::vector<std::vector<std::size_t>>;

Counts count_in(const Cells& cells, const auto& counts) {
  return cells_of(cells, [&](const auto& rows) { return std::ranges::count_if(rows, counts); });
}

void add_percentiles(const Cells& cells, std::string_view metric, const Table& requests, Table& table) {
  const auto& values = column_named(requests, fmt::format("{}_s", metric));
  std::array<std::vector<double>, 3> found;
  for (const std::vector<std::size_t>& rows : cells) {
    Series series;
    for (const std::size_t row : rows) {
      if (!std::isnan(values[row])) series.add(values[row], 1);
    }
    for (std::size_t i = 0; i < found.size(); ++i)
      found.at(i).push_back(series.quantile(reported_percentiles.at(i).fraction).value_or(NAN));
  }
  for (std::size_t i = 0; i < found.size(); ++i)
    table.add(fmt::format("{}_{}_s", metric, reported_percentiles.at(i).name), "s", std::move(found.at(i)));
}

}  // namespace

Table window_table(const Table& requests, Duration window, Instant end) {
  const auto& workloads = column_named<Labels>(requests, "workload");
  const auto& arrivals = column_named(requests, "arrival_s");
  const auto& outcomes = column_named<Labels>(requests, "outcome");
  const auto& good = column_named<Counts>(requests, "good");
  const auto windows = static_cast<std::size_t>(
      std::max<std::int64_t>(1, (end.ticks() + window.ticks() - 1) / window.ticks()));
  Cells cells(workloads.labels.size() * windows);
  for (std::size_t row = 0; row < arrivals.size(); ++row) {
    const auto index =
        static_cast<std::size_t>(Duration::from_seconds(arrivals[row]).ticks() / window.ticks());
    cells[workloads.rows[row] * windows + std::min(index, windows - 1)].push_back(row);
  }

  Labels names{workloads.labels};
  std::vector<double> starts;
  std::vector<double> ends;
  std::vector<double> goodput;
  for (const std::int64_t count : count_in(cells, [&](std::size_t row) { return good[row] == 1; })) {
    const Instant start = Instant{} + window * static_cast<std::int64_t>(starts.size() % windows);
    names.rows.push_back(static_cast<std::uint32_t>(starts.size() / windows));
    starts.push_back(start.seconds());
    ends.push_back(std::min(end, start + window).seconds());
    goodput.push_back(ends.back() > starts.back() ? real(count) / (ends.back() - starts.back()) : NAN);
  }
  Table table{"windows"};
  table.add("workload", "text", std::move(names));
  table.add("start_s", "s", std::move(starts));
  table.add("end_s", "s", std::move(ends));
  table.add("offered", "requests", count_in(cells, [](std::size_t /*row*/) { return true; }));
  for (std::size_t outcome = 0; outcome < outcome_names.size(); ++outcome) {
    table.add(std::string{outcome_names.at(outcome)}, "requests",
              count_in(cells, [&](std::size_t row) { return outcomes.rows[row] == outcome; }));
  }
  table.add("goodput_per_s", "1/s", std::move(goodput));
  for (const std::string_view metric : timed) add_percentiles(cells, metric, requests, table);
  return table;
}

}  // namespace racksim
