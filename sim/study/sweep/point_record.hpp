// All that a sweep's outputs say of one finished point. It is one line of JSON in a journal or a shard, so
// that a point which ran here, earlier or elsewhere gives the same bytes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sim/output/grid.hpp"
#include "sim/output/result_file.hpp"
#include "sim/study/experiment.hpp"

namespace racksim::sweep {

struct PointResult {
  SweepPoint point;
  Trial trial;
};

struct PointFigure {
  std::string name;
  std::string unit;
  std::optional<double> value;
};

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

struct PointRecord {
  std::size_t point = 0;
  std::string case_name;
  std::uint64_t replication = 0;
  NamedTexts parameters;  ///< By path, as written; a later one replaces an earlier.
  std::string error;
  std::string json;  ///< Its entry in `points`.
  std::vector<PointFigure> figures;
  NamedTexts calibrations;  ///< By deployment.
  std::vector<GridRow> report_rows;
  std::vector<std::string> basis_lines;
  std::vector<std::string> warnings;
  bool missed_an_slo = false;
  std::size_t request_rows = 0;  ///< How many were kept.

  /// Empty if the point leaves that path alone.
  [[nodiscard]] std::string value_at(const std::string& path) const;
};

using PointRecords = InParts<PointRecord>;

PointRecord record_of(std::size_t index, const PointResult& point);

std::string record_line(const PointRecord& record);
/// Nothing if the line is not a whole record.
std::optional<PointRecord> parse_record(const std::string& line);

}  // namespace racksim::sweep
