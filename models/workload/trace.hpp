// Recorded requests to replay: when each arrived and, where the record says, how long it was.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/core/time.hpp"

namespace racksim {

struct TraceRow {
  Duration at;                      ///< Since the first request.
  std::uint32_t input_tokens = 0;   ///< 0: the trace has no such column.
  std::uint32_t output_tokens = 0;  ///< 0: the trace has no such column.
};

struct Trace {
  std::vector<TraceRow> rows;  ///< By time from zero; ties keep the file's order.
  bool has_input_tokens = false;
  bool has_output_tokens = false;
  std::string format;      ///< `plain` or `azure`.
  std::uint64_t hash = 0;  ///< Of the rows, so it does not depend on how the file spells them.
};

}  // namespace racksim
