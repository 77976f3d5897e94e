// A sweep's finished points, on disk, so that memory holds only where each one is. The file has a line for
// the header and then, as each point finishes, its line and the blocks of its requests' rows, if those are
// kept. A block is a line with its length and hash, and then its bytes.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sim/study/sweep/header.hpp"
#include "sim/study/sweep/point_record.hpp"

namespace racksim::sweep {

class Journal {
 public:
  /// Of the sweep whose results go to `output`.
  static std::filesystem::path path_for(const std::string& output) { return output + ".journal"; }

  /// Starts the file, or goes on with the one there, less a last point that was cut short. Refuses that of
  /// any sweep but `header`'s, and one that is in use. A point is safe from a power cut once it has been
  /// added.
  static Journal durable(const std::filesystem::path& path, SweepHeader header);
  /// Has no name, and goes with the object.
  static Journal temporary(const std::filesystem::path& folder, SweepHeader header);

  [[nodiscard]] const SweepHeader& header() const { return header_; }
  [[nodiscard]] bool has(std::size_t point) const { return places_.at(point).line != 0; }
  [[nodiscard]] std::size_t rows_due(std::size_t point) const { return places_.at(point).rows_due; }

  /// `add_requests` must then supply its `request_rows`, with nothing between them; in a durable journal,
  /// before the next point too.
  void add(const PointRecord& record);
  void add_requests(std::size_t point, const Table& requests, std::size_t first, std::size_t count);

  /// These are in the order of the points. The journal must outlive them.
  [[nodiscard]] PointRecords records() const;
  [[nodiscard]] InParts<Table> requests() const;

  /// Once the result file holds it all.
  void remove_file() const;

 private:
  /// Offsets are zero for what is not there.
  struct Place {
    std::int64_t line = 0;
    std::int64_t blocks = 0;
    std::size_t rows_due = 0;
  };

  Journal(std::filesystem::path path, int descriptor, SweepHeader header, bool durable);

  void take_over();
  /// Returns where they begin.
  std::int64_t append(const std::string& bytes);
  void flush();
  void seek(std::int64_t offset) const;
  /// These give nothing if the file ends first.
  [[nodiscard]] std::optional<std::string> read_line() const;
  [[nodiscard]] std::optional<Table> read_block() const;
  [[nodiscard]] PointRecord record_in(const std::string& line) const;
  [[noreturn]] void fail(const char* verb) const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  SweepHeader header_;
  bool durable_;
  std::vector<Place> places_;
};

}  // namespace racksim::sweep
