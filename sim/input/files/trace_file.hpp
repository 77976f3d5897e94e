// Request traces in CSV or JSON, recognised by their content. docs/traces.md lists the formats and spellings.
#pragma once

#include <filesystem>
#include <string>

#include "models/workload/trace.hpp"
#include "sim/core/error.hpp"

namespace racksim {

/// The file's own names for the columns. An empty one is recognised from the header.
struct TraceColumns {
  std::string arrival_s;
  std::string input_tokens;
  std::string output_tokens;
};

/// The trace has at least one row. A file that cannot be opened is reported at `named_at`.
Trace read_trace(const std::filesystem::path& file, const TraceColumns& columns, const Origin& named_at);

}  // namespace racksim
