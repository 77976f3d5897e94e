// One function for each policy, defined in the file of its name and listed in kinds.cpp.
#pragma once

#include "models/serving/admission/policy.hpp"

namespace racksim {

AdmissionKind queue_limit_kind();

}  // namespace racksim
