// An explanation as terminal text in 100 columns and as JSON, and its remedies as a table.
#pragma once

#include "sim/study/explain/explain.hpp"

namespace racksim::explain {

std::string explanation_report(const Scenario& scenario, const Explanation& found);
std::string explanation_json(const Scenario& scenario, const Explanation& found);
Table remedies_table(const Explanation& found);

}  // namespace racksim::explain
