#include "sim/run/tables/fault_table.hpp"

#include <algorithm>

namespace racksim {

Table fault_table(const Scenario& scenario, const FaultLog& log, Instant run_end) {
  Table table{"faults",
              {{"name", "text", Texts{}},
               {"kind", "text", Texts{}},
               {"where", "text", Texts{}},
               {"start_s", "s"},
               {"end_s", "s"}}};
  for (const auto& [fault, where, start, end] : log.rows())
    table.add_row(fault->name, fault->kind, where, scenario.from_zero(start).seconds(),
                  scenario.from_zero(std::min(end, run_end)).seconds());
  return table;
}

}  // namespace racksim
