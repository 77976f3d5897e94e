// A table as CSV: a row of column names, then one line a row, quoted as RFC 4180 has it.
#pragma once

#include <iosfwd>

#include "sim/run/tables/table.hpp"

namespace racksim {

/// A number gets the fewest digits that read back exactly, and a missing one is `nan`. Text that a
/// spreadsheet would take for a formula gets a leading apostrophe. Throws an EnvironmentError if the stream
/// fails.
void write_csv(std::ostream& out, const Table& table);
/// The same without the names, for a later part of a table.
void write_csv_rows(std::ostream& out, const Table& table);

}  // namespace racksim
