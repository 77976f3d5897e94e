// Transfers to replay on the fabric, from CSV with the columns `id,start_s,src,dst,bytes`.
// The ends are kept as names; whether the system has such nodes is the caller's to check.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "sim/core/error.hpp"
#include "sim/core/time.hpp"
#include "sim/core/units.hpp"

namespace racksim {

struct FlowRow {
  std::string id;
  Instant start;
  std::string from;
  std::string to;
  Bytes bytes;
  int line = 0;  ///< In the file, for messages.
};

struct FlowFile {
  std::vector<FlowRow> rows;  ///< By start; ties keep the file's order.
  std::uint64_t hash = 0;     ///< Of the rows, so it does not depend on how the file spells them.
};

/// The file has at least one row. One that cannot be opened is reported at `named_at`.
FlowFile read_flows(const std::filesystem::path& file, const Origin& named_at);

}  // namespace racksim
