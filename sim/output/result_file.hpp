// The result file: HDF5 with a group for each table and a dataset for each column. docs/result-file.md has
// the format. HDF5 is not thread-safe everywhere, so call these from one thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/run/tables/table.hpp"

namespace racksim {

/// The format that this version writes, and the newest that it reads.
inline constexpr std::int64_t result_format = 1;

/// Something too long to hold. Each call hands all of it over, in order, a part at a time.
template <class Part>
using InParts = std::function<void(const std::function<void(const Part&)>&)>;

struct ResultFile {
  std::string version;
  std::uint64_t seed = 0;
  std::string scenario;  ///< Resolved YAML.
  std::string summary;   ///< JSON.
  std::vector<Table> tables;
  InParts<std::string> long_summary;  ///< In place of `summary`.
  /// After `tables`. The parts of one have the same name and columns; one with no parts is left out.
  std::vector<InParts<Table>> long_tables;
};

/// Writes atomically, and equal results as equal bytes. Names of tables and columns are distinct and hold no
/// slash. Throws an EnvironmentError.
void write_result_file(const std::filesystem::path& path, const ResultFile& result);

/// Whether a regular file begins as result files do.
bool is_hdf5(const std::filesystem::path& path);

/// A few megabytes at a time, in at least one part; a part's `Labels` are those it uses, in order of first
/// use. Throws an InputError for a missing, damaged, foreign or newer file, and an EnvironmentError if
/// reading is not permitted. A file without the table is an InputError that says `if_absent`, or else lists
/// the tables.
InParts<Table> read_table_in_parts(const std::filesystem::path& path, std::string_view name,
                                   std::string_view if_absent = {});

}  // namespace racksim
