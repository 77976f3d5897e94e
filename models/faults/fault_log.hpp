// When and where each fault occurred: the rows of the `faults` table.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "models/faults/fault_spec.hpp"

namespace racksim {

class FaultLog {
 public:
  struct Row {
    const FaultSpec* fault = nullptr;
    std::string where;  ///< A node, or the ends of a link: `gpu3 - switch0`.
    Instant start;
    Instant end = Instant::never();
  };

  /// Returns the row's number.
  std::size_t open(const FaultSpec& fault, std::string where, Instant now) {
    rows_.push_back({&fault, std::move(where), now});
    return rows_.size() - 1;
  }
  void close(std::size_t row, Instant now) { rows_[row].end = now; }

  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }

 private:
  std::vector<Row> rows_;
};

}  // namespace racksim
