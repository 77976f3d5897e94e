// The result file: HDF5 with a group for each table and a dataset for each column. docs/result-file.md has
// the format. HDF5 is not thread-safe everywhere, so call these from one thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "sim/run/table.hpp"

namespace racksim {

/// The format that this version writes, and the newest that it reads.
inline constexpr std::int64_t result_format = 1;

struct ResultFile {
  std::string version;
  std::uint64_t seed = 0;
  std::string scenario;  ///< Resolved YAML.
  std::string summary;   ///< JSON.
  std::vector<Table> tables;
};

/// Writes atomically, and equal results as equal bytes. Names of tables and columns are distinct and hold no
/// slash. Throws an EnvironmentError.
void write_result_file(const std::filesystem::path& path, const ResultFile& result);

/// `Labels` come back with the labels in use, in order of first use. Throws an InputError for a missing,
/// damaged, foreign or newer file or an unknown table, and an EnvironmentError if reading is not permitted.
Table read_table(const std::filesystem::path& path, std::string_view name);

}  // namespace racksim
