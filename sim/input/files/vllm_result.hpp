// The requests in a result of `vllm bench serve --save-result --save-detailed`.
#pragma once

#include "models/workload/trace.hpp"
#include "sim/input/files/json_record.hpp"

namespace racksim {

bool is_vllm_result(const JsonRecord& record);

/// A result without start times is refused, with the workload that its settings describe.
Trace read_vllm_result(const JsonRecord& result);

}  // namespace racksim
