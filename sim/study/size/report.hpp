// A search as terminal text.
#pragma once

#include <string>

#include "sim/study/size/size.hpp"

namespace racksim::sizing {

std::string size_report(const Study& study);

}  // namespace racksim::sizing
