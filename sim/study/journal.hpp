// A sweep's finished points, kept as lines of JSON after one for its header: in a file that grows as they
// finish, and in the `shard` table of a part of a sweep.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "sim/run/table.hpp"
#include "sim/study/sweep.hpp"

namespace racksim {

class Journal {
 public:
  /// Of the sweep whose results go to `output`.
  static std::filesystem::path path_for(const std::string& output) { return output + ".journal"; }

  /// Starts the file with `sweep`'s header and records, in place of any old one.
  Journal(std::filesystem::path path, const SweepResult& sweep);

  /// The point is on the disk when this returns.
  void add(const PointRecord& record);
  /// Once the result file holds it all.
  void remove() &&;

 private:
  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

/// Without a last line that was cut short. Refuses the journal of any sweep but `header`'s.
std::vector<PointRecord> read_journal(const std::filesystem::path& path, const SweepHeader& header);

Table shard_table(const SweepResult& shard);

/// Refuses files that are not every shard of one sweep, once each.
SweepResult merge_shards(const std::vector<std::string>& files);

}  // namespace racksim
