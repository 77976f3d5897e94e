#pragma once

#include <string>

namespace racksim {

/// The software costs of RCCL or NCCL. The defaults are an ideal library, which has none.
struct CollectiveLibrary {
  std::string name = "ideal";
};

}  // namespace racksim
