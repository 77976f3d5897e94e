// An explanation as JSON, and its remedies as a table.
#pragma once

#include "sim/study/explain/explain.hpp"

namespace racksim {

std::string explanation_json(const Scenario& scenario, const Explanation& found);

Table remedies_table(const Explanation& found);

}  // namespace racksim
