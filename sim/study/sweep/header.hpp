// What a sweep is, apart from its results: the first line of a journal or a shard.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace racksim::sweep {

/// Of `count` shards, the one numbered `number`, from 1, has every `count`th point.
struct Shard {
  std::size_t number = 1;
  std::size_t count = 1;

  [[nodiscard]] bool has(std::size_t point) const { return point % count == number - 1; }
  friend bool operator==(const Shard&, const Shard&) = default;
};

struct SweepHeader {
  std::string version;
  /// Of every point's resolved scenario, and so of its traces and catalog values.
  std::uint64_t fingerprint = 0;
  std::size_t points = 0;
  Shard shard;
  std::vector<std::string> axes;
  std::uint64_t seed = 0;
  std::string scenario;
  bool requests = false;  ///< Whether a row is kept for each request.
};

std::string header_line(const SweepHeader& header);
/// `file` is for the message if the line is damaged.
SweepHeader parse_header(const std::string& line, const std::string& file);

/// Empty if both are headers of one sweep.
std::string difference(const SweepHeader& a, const SweepHeader& b);

[[noreturn]] void refuse_as_damaged(const std::string& file);

}  // namespace racksim::sweep
