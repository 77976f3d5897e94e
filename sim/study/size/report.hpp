// A search as terminal text, as JSON and as the `layouts` table.
#pragma once

#include <string>

#include "sim/study/size/size.hpp"

namespace racksim::sizing {

std::string size_report(const Study& study);
std::string size_json(const Study& study);
Table layouts_table(const Study& study);

}  // namespace racksim::sizing
