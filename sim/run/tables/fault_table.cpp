#include "sim/run/tables/fault_table.hpp"

#include <algorithm>

namespace racksim {

Table fault_table(const Scenario& scenario, const FaultLog& log, Instant run_end) {
  const auto column = [&](auto value_of) {
    std::vector<decltype(value_of(log.rows().front()))> values(log.rows().size());
    std::ranges::transform(log.rows(), values.begin(), value_of);
    return values;
  };
  using Row = FaultLog::Row;
  Table table{"faults"};
  table.add("name", "text", column([](const Row& row) { return row.fault->name; }));
  table.add("kind", "text", column([](const Row& row) { return row.fault->kind; }));
  table.add("where", "text", column([](const Row& row) { return row.where; }));
  table.add("start_s", "s", column([&](const Row& row) { return scenario.from_zero(row.start).seconds(); }));
  table.add("end_s", "s",
            column([&](const Row& row) { return scenario.from_zero(std::min(row.end, run_end)).seconds(); }));
  return table;
}

}  // namespace racksim
