// A capacity search as terminal text, as JSON and as the `capacity` table.
#pragma once

#include <string>

#include "sim/run/tables/table.hpp"
#include "sim/study/capacity/capacity.hpp"

namespace racksim::capacity {

std::string capacity_report(const CapacityStudy& study);
std::string capacity_json(const CapacityStudy& study);
Table capacity_table(const CapacityStudy& study);

}  // namespace racksim::capacity
