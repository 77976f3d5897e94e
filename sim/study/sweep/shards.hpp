// The parts of a sweep that ran apart. Each one's `shard` table has the lines of its header and its points.
#pragma once

#include <string>
#include <vector>

#include "sim/study/sweep/journal.hpp"

namespace racksim::sweep {

/// The journal must outlive it.
InParts<Table> shard_table(const Journal& shard);

/// The points of that file, if it is the finished shard of this header. The journal is kept in `folder`.
std::optional<Journal> finished_shard(const std::string& file, const SweepHeader& header,
                                      const std::filesystem::path& folder);

/// Refuses files that are not every shard of one sweep, once each. The journal is kept in `folder`.
Journal merge_shards(const std::vector<std::string>& files, const std::filesystem::path& folder);

}  // namespace racksim::sweep
