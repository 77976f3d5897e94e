#include "sim/input/files/collective_log.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/files/csv_numbers.hpp"
#include "sim/input/files/terminal_text.hpp"

namespace racksim {
namespace {

using Words = std::vector<std::string>;

bool is_count(std::string_view word) {
  return is_digit(word.front()) && is_digit(word.back()) &&
         word.find_first_not_of("0123456789,") == std::string_view::npos;
}

/// What the comments above the rows have said.
struct Run {
  std::string op;
  std::set<std::string> ranks;  ///< A set, since a note may mention one of them again.
  Words columns;

  void read_comment(const Words& words) {
    if (words.size() > 3 && words[2] == "starting:") {
      op = words[3].substr(0, words[3].rfind("_perf"));
      if (op == "alltoall") op = "all_to_all";
    } else if (words.size() > 2 && words[0] == "collective" && words[2] == "concluded:") {
      op.clear();
    } else if (words.size() > 1 && words[0] == "using" && words[1] == "devices") {
      ranks.clear();
    } else if (words.size() > 1 && words[0] == "rank" && is_digit(words[1].front())) {
      ranks.insert(words[1].substr(0, words[1].find_first_not_of("0123456789")));
    } else if (!words.empty() && words[0] == "size") {
      columns = words;
    }
  }

  [[nodiscard]] std::size_t place(std::string_view column) const {
    return static_cast<std::size_t>(std::ranges::find(columns, column) - columns.begin());
  }
};

Measurement read_row(const Words& words, const Run& run, const Origin& origin, CsvNumbers& numbers) {
  if (run.ranks.empty())
    throw InputError{origin, "no '# Rank' lines come before this row; keep the test's whole output"};
  if (run.place("time") == run.columns.size())
    throw InputError{origin,
                     "no heading with 'size' and 'time' comes before this row; keep the test's whole output"};
  if (words.size() < run.columns.size()) {
    throw InputError{origin, "this row has {} values under {} headings; it is cut short", words.size(),
                     run.columns.size()};
  }
  Measurement row{MeasurementKind::collective, origin};
  const CsvCell written{words[run.place("time")], origin.file, origin.line, "time"};
  const double time = numbers.number(written).value_or(Decimal{}).to_double().value_or(0);
  if (time <= 0) throw written.error("is not a number above zero");
  const CsvCell size{words[0], origin.file, origin.line, "size"};
  const std::optional<WideInt> bytes = numbers.whole_number(size);
  if (!bytes) throw size.error("is not a whole number of bytes");
  if (const std::size_t wrong = run.place("#wrong");
      wrong < run.columns.size() && words[wrong] != "0" && words[wrong] != "n/a") {
    throw InputError{row.origin_of("#wrong"), "the collective gave wrong values, so its time says nothing"};
  }
  if (!run.op.empty()) row.words["op"] = run.op;
  row.numbers = {
      {"ranks", real(run.ranks.size())}, {"bytes", static_cast<double>(*bytes)}, {"time_us", time}};
  return row;
}

}  // namespace

bool starts_as_collective_log(std::string_view beginning) {
  const std::string text = lower_case(beginning);
  return std::ranges::any_of(
      std::array{"# nthread ", "# collective test starting", "# using devices", " out-of-place "},
      [&](std::string_view mark) { return text.find(mark) != std::string::npos; });
}

MeasurementFile read_collective_log(LineReader& lines) {
  MeasurementFile file;
  Run run;
  CsvNumbers numbers{' '};
  int empty_rows = 0;
  for (std::string line; lines.read(line);) {
    line = without_invisibles(lower_case(line));
    if (const std::string_view text = trimmed(line); text.starts_with('#')) {
      run.read_comment(visible_words(text.substr(1)));
      continue;
    }
    // The library's and the launcher's own messages lie between the rows.
    const Words words = visible_words(line);
    if (words.size() < 2 || !is_count(words[0]) || !is_count(words[1])) continue;
    // A buffer with less than one element for each rank is skipped by the test, which still prints a row.
    if (words[0] == "0") {
      ++empty_rows;
      continue;
    }
    file.rows.push_back(read_row(words, run, {lines.name(), lines.line_number()}, numbers));
  }
  numbers.finish();
  if (file.rows.empty()) throw InputError{{lines.name()}, "this output of rccl-tests has no rows of times"};
  if (empty_rows > 0)
    file.warnings.push_back(
        fmt::format("{}: left out {} of size 0", lines.name(), counted(empty_rows, "row")));
  return file;
}

}  // namespace racksim
