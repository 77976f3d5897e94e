#include "sim/cli/command.hpp"

namespace racksim {

Command probe_command() { return {"probe", "KIND", 1, 1, "Predict one microbenchmark."}; }

}  // namespace racksim
