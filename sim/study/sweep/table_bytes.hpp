// A table as bytes (CBOR) that this build reads back exactly, for a journal.
#pragma once

#include <optional>
#include <string>

#include "sim/run/tables/table.hpp"

namespace racksim::sweep {

/// Of the rows from `first` on, `count` of them.
std::string table_bytes(const Table& table, std::size_t first, std::size_t count);
/// Nothing if the bytes are not a whole table.
std::optional<Table> parse_table(const std::string& bytes);

}  // namespace racksim::sweep
