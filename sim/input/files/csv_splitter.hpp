// Lines of text to the cells of rows, by libcsv. A quoted value may span lines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;  // NOLINT(readability-identifier-naming): libcsv's.

namespace racksim {

class CsvSplitter {
 public:
  enum class Row : std::uint8_t { whole, open_quote, text_after_quote };

  explicit CsvSplitter(char separator);

  /// Starts a row, or after `open_quote` goes on with it.
  Row split(std::string_view line);
  /// Of the last whole row, without the spaces around them.
  [[nodiscard]] const std::vector<std::string>& cells() const { return cells_; }

 private:
  std::size_t parse(std::string_view text);

  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  std::vector<std::string> cells_;  ///< Written over, so that a row of the usual width allocates nothing.
  std::size_t filled_ = 0;
};

/// Spreadsheets and web pages leave no-break and zero-width spaces around values.
std::string_view without_padding(std::string_view text);

}  // namespace racksim
