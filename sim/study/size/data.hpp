// A search as JSON and as the `layouts` table.
#pragma once

#include <string>

#include "sim/run/tables/table.hpp"
#include "sim/study/size/size.hpp"

namespace racksim::sizing {

std::string size_json(const Study& study);
Table layouts_table(const Study& study);

}  // namespace racksim::sizing
