#pragma once

#include <algorithm>
#include <stdexcept>

#include "sim/run/simulation.hpp"
#include "tests/support/near.hpp"
#include "tests/support/scenario_text.hpp"

namespace racksim::testing {

/// A finished, audited run with its tables.
struct Run {
  RunResult result;

  explicit Run(const Scenario& scenario, bool shortcuts = true)
      : result{simulate(scenario, {true, shortcuts, true})} {}
  explicit Run(std::string_view yaml, const Sets& sets = {}, std::string_view trace = {})
      : Run{read_text(yaml, sets, trace)} {}

  [[nodiscard]] const WorkloadSummary& workload() const { return result.workloads.front(); }
  [[nodiscard]] std::int64_t count(Outcome outcome) const { return workload().count(outcome); }
  [[nodiscard]] double mean(Metric metric = Metric::latency) const {
    return workload().metric(metric).mean.value();
  }
  [[nodiscard]] double p99(Metric metric = Metric::latency) const {
    return workload().metric(metric).percentiles[2].value();
  }

  template <class Values = std::vector<double>>
  [[nodiscard]] Values column(std::string_view name, std::string_view table = "requests") const {
    const auto found_table = std::ranges::find(result.tables, table, &Table::name);
    if (found_table == result.tables.end()) throw std::out_of_range{"no such table"};
    const auto found = std::ranges::find(found_table->columns, name, &Column::name);
    if (found == found_table->columns.end()) throw std::out_of_range{"no such column"};
    return std::get<Values>(found->values);
  }
  [[nodiscard]] std::vector<std::int64_t> counts(std::string_view name) const {
    return column<std::vector<std::int64_t>>(name);
  }
  [[nodiscard]] double first(std::string_view name) const { return column(name).front(); }

  [[nodiscard]] bool warns(std::string_view words) const {
    return std::ranges::any_of(result.warnings, [&](const std::string& warning) {
      return warning.find(words) != std::string::npos;
    });
  }
};

/// Runs `t.csv` as the workload `w`.
inline Run replay(std::string_view yaml, const Sets& sets, std::string_view trace) {
  const std::string text = std::string{yaml.substr(0, yaml.find("workloads:"))} +
                           "workloads: {w: {arrivals: {process: trace, file: t.csv}}}";
  return Run{text, sets, trace};
}

inline void check_all_near(const std::vector<double>& found, const std::vector<double>& expected,
                           double tolerance = 1e-9) {
  REQUIRE(found.size() == expected.size());
  for (std::size_t i = 0; i < found.size(); ++i)
    CHECK_MESSAGE(found[i] == near(expected[i], tolerance), "at ", i);
}

}  // namespace racksim::testing
