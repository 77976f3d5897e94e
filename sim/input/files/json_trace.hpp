// Request traces in JSON: one object for each line, as Mooncake's, or a result of `vllm bench serve`.
#pragma once

#include <string_view>

#include "sim/input/files/line_reader.hpp"
#include "sim/input/files/trace_file.hpp"

namespace racksim {

/// Tells JSON from a table, whose title may also start with a bracket.
bool starts_as_json(std::string_view beginning);

Trace read_json_trace(LineReader& lines, const TraceColumns& columns);

}  // namespace racksim
