#include "sim/input/files/collective_log.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <sstream>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/files/decimal.hpp"

namespace racksim {
namespace {

using Words = std::vector<std::string>;

Words words_of(const std::string& line) {
  std::istringstream stream{line};
  return {std::istream_iterator<std::string>{stream}, {}};
}

std::optional<double> number_of(std::string_view word) {
  const std::optional<Decimal> number = parse_decimal(word);
  return number ? number->to_double() : std::nullopt;
}

/// What the comments above the rows have said.
struct Run {
  std::string op;
  int ranks = 0;
  Words columns;

  void read_comment(const Words& words) {
    if (words.size() > 3 && words[2] == "starting:") {
      op = words[3].substr(0, words[3].rfind("_perf"));
      if (op == "alltoall") op = "all_to_all";
    } else if (words.size() > 2 && words[0] == "Collective" && words[2] == "concluded:") {
      op.clear();
    } else if (words.size() > 1 && words[0] == "Using" && words[1] == "devices") {
      ranks = 0;
    } else if (!words.empty() && words[0] == "Rank") {
      ++ranks;
    } else if (!words.empty() && words[0] == "size") {
      columns = words;
    }
  }

  [[nodiscard]] std::size_t place(std::string_view column) const {
    return static_cast<std::size_t>(std::ranges::find(columns, column) - columns.begin());
  }
};

Measurement read_row(const Words& words, const Run& run, const Origin& origin) {
  if (run.ranks == 0)
    throw InputError{origin, "no '# Rank' lines come before this row; keep the test's whole output"};
  if (run.place("time") == run.columns.size())
    throw InputError{origin,
                     "no heading with 'size' and 'time' comes before this row; keep the test's whole output"};
  if (words.size() < run.columns.size()) {
    throw InputError{origin, fmt::format("this row has {} values under {} headings; it is cut short",
                                         words.size(), run.columns.size())};
  }
  Measurement row{MeasurementKind::collective, origin};
  const std::string& written = words[run.place("time")];
  const double time = number_of(written).value_or(0);
  if (time <= 0) throw InputError{row.origin_of("time"), in_quotes(written) + " is not a number above zero"};
  if (const std::size_t wrong = run.place("#wrong");
      wrong < run.columns.size() && words[wrong] != "0" && words[wrong] != "N/A") {
    throw InputError{row.origin_of("#wrong"), "the collective gave wrong values, so its time says nothing"};
  }
  if (!run.op.empty()) row.words["op"] = run.op;
  row.numbers = {{"ranks", run.ranks}, {"bytes", number_of(words[0]).value_or(0)}, {"time_us", time}};
  return row;
}

}  // namespace

bool starts_as_collective_log(std::string_view beginning) {
  return std::ranges::any_of(
      std::array{"# nThread ", "# Collective test starting", "# Using devices", " out-of-place "},
      [&](std::string_view mark) { return beginning.find(mark) != std::string_view::npos; });
}

MeasurementFile read_collective_log(LineReader& lines) {
  MeasurementFile file;
  Run run;
  int empty_rows = 0;
  for (std::string line; lines.read(line);) {
    if (const std::string_view text = trimmed(line); text.starts_with('#')) {
      run.read_comment(words_of(std::string{text.substr(1)}));
      continue;
    }
    // The library's and the launcher's own messages lie between the rows.
    const Words words = words_of(line);
    if (words.size() < 2 || !std::ranges::all_of(words[0] + words[1], is_digit)) continue;
    // A buffer with less than one element for each rank is skipped by the test, which still prints a row.
    if (words[0] == "0") {
      ++empty_rows;
      continue;
    }
    file.rows.push_back(read_row(words, run, {lines.name(), lines.line_number()}));
  }
  if (file.rows.empty()) throw InputError{{lines.name()}, "this output of rccl-tests has no rows of times"};
  if (empty_rows > 0)
    file.warnings.push_back(
        fmt::format("{}: left out {} of size 0", lines.name(), counted(empty_rows, "row")));
  return file;
}

}  // namespace racksim
