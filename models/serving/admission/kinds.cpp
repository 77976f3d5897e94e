#include "models/serving/admission/kinds.hpp"

namespace racksim {

const std::vector<AdmissionKind>& admission_kinds() {
  static const std::vector<AdmissionKind> kinds{queue_limit_kind()};
  return kinds;
}

}  // namespace racksim
