// Square tables, each under a title between runs of '=', and then a line for each accelerator's NUMA node.
#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include <fmt/core.h>

#include "sim/core/text.hpp"
#include "sim/input/files/line_reader.hpp"
#include "sim/input/files/terminal_text.hpp"
#include "sim/input/import/survey.hpp"

namespace racksim::importing {
namespace {

using Words = std::vector<std::string>;

constexpr std::array<std::string_view, 4> table_titles{"weight", "hops", "link type", "bandwidth"};

struct Table {
  Origin origin;
  Words names;
  std::vector<Words> rows;  ///< Without their names.
  std::vector<int> lines;

  [[noreturn]] void fail(std::size_t row, std::size_t column, std::string_view expected) const {
    throw InputError{{origin.file, lines[row], 0, fmt::format("{} to {}", names[row], names[column])},
                     "{} is not {}",
                     in_quotes(rows[row][column]),
                     expected};
  }
};

struct Report {
  std::map<std::string, Table, std::less<>>
      tables;  ///< By title, in lower case and without "between two GPUs".
  std::set<std::string> numa_nodes;

  [[nodiscard]] const Table* find(std::string_view title) const {
    const auto found = tables.find(title);
    return found == tables.end() ? nullptr : &found->second;
  }
};

std::optional<int> whole(std::string_view text) {
  const std::optional<int> value = parse_plain<int>(text);
  return value >= 0 ? value : std::nullopt;
}

bool names_gpu(std::string_view word) { return lower_case(word).starts_with("gpu") && whole(word.substr(3)); }

void add_line(Table& table, const Words& words, const Origin& origin) {
  if (table.names.empty()) {
    if (!std::ranges::all_of(words, names_gpu))
      throw InputError{origin, "expected the table's heading, GPU0 GPU1 ..."};
    table.names = words;
    return;
  }
  if (table.rows.size() == table.names.size())
    throw InputError{origin, "the table's heading ends at {}", table.names.back()};
  const std::string& expected = table.names[table.rows.size()];
  if (words.front() != expected || words.size() != table.names.size() + 1)
    throw InputError{origin, "expected {} and {} values on one line", expected, table.names.size()};
  table.rows.emplace_back(words.begin() + 1, words.end());
  table.lines.push_back(origin.line);
}

Report read_report(std::string_view text, const std::string& file) {
  Report report;
  Table* table = nullptr;
  LineReader reader{text, file, text.size() + 1};
  for (std::string line; reader.read(line);) {
    const Words words = visible_words(line);
    const Origin origin{file, reader.line_number()};
    if (words.empty()) continue;
    if (words.front().starts_with("==")) {
      std::ranges::replace(line, '=', ' ');
      std::string title = join(visible_words(lower_case(line)), " ");
      title.resize(std::min(title.size(), title.find(" between two gpus")));
      table = nullptr;
      if (std::ranges::find(table_titles, title) == table_titles.end()) continue;
      const auto [entry, added] = report.tables.emplace(title, Table{origin});
      if (!added) throw InputError{origin, "this table is here twice; import one machine's output at a time"};
      table = &entry->second;
    } else if (table != nullptr && names_gpu(words.front())) {
      add_line(*table, words, origin);
    } else if (lower_case(join(words, " ")).find("numa node:") != std::string::npos) {
      report.numa_nodes.insert(words.back());
    }
  }
  return report;
}

const Table& checked_link_types(const Report& report, const std::string& file) {
  const Table* types = report.find("link type");
  if (types == nullptr) {
    throw InputError{{file, 1},
                     "is neither an RCCL or NCCL topology in XML, nor the output of `rocm-smi --showtopo`, "
                     "which has a table 'Link Type between two GPUs'"};
  }
  for (const auto& [title, table] : report.tables) {
    if (table.names.empty() || table.rows.size() < table.names.size())
      throw InputError{table.origin, "the table ends after {}; is the file cut short?",
                       counted(std::ssize(table.rows), "row")};
  }
  for (const auto& [title, table] : report.tables) {
    if (table.names != types->names)
      throw InputError{table.origin, "the table lists other GPUs than that of link types"};
  }
  return *types;
}

bool is_xgmi(const Table& types, std::size_t a, std::size_t b) {
  const std::string type = lower_case(types.rows[a][b]);
  if (type != "xgmi" && type != "pcie") types.fail(a, b, "XGMI or PCIE");
  if (type != lower_case(types.rows[b][a]))
    types.fail(b, a, fmt::format("{}, as the other direction is", types.rows[a][b]));
  return type == "xgmi";
}

/// 1 without the table.
int number_in(const Table* table, std::size_t a, std::size_t b) {
  if (table == nullptr) return 1;
  const std::optional<int> value = whole(table->rows[a][b]);
  if (!value) table->fail(a, b, "a whole number");
  if (value != whole(table->rows[b][a]))
    table->fail(b, a, fmt::format("{}, as the other direction is", *value));
  return *value;
}

/// A cell holds the rate of one link and that of all of them, as `50000-200000`; `0-0` is no direct link.
int links_in(const Table& bandwidths, std::size_t a, std::size_t b) {
  const std::string_view cell = bandwidths.rows[a][b];
  const std::size_t dash = cell.find('-');
  const int one = whole(cell.substr(0, dash)).value_or(-1);
  const int all = dash == std::string_view::npos ? -1 : whole(cell.substr(dash + 1)).value_or(-1);
  if (one == 0 && all == 0) return 0;
  if (one <= 0 || all < one || all % one != 0)
    bandwidths.fail(a, b, "the rates of one link and of all, such as 50000-200000");
  return all / one;
}

}  // namespace

Survey survey_rocm_smi(std::string_view text, const std::string& file) {
  const Report report = read_report(text, file);
  const Table& types = checked_link_types(report, file);
  Survey survey{file, types.names.size()};

  // Some drivers show one hop for any two accelerators of a hive, but the weight still grows with distance.
  LinkCounts weights;
  int lightest = std::numeric_limits<int>::max();
  for (std::size_t a = 0; a < survey.accelerators; ++a) {
    survey.host_side.push_back({"host0", fmt::format("gpu{}", a)});
    for (std::size_t b = a + 1; b < survey.accelerators; ++b) {
      if (is_xgmi(types, a, b))
        lightest = std::min(lightest, weights[{a, b}] = number_in(report.find("weight"), a, b));
    }
  }
  const Table* bandwidths = report.find("bandwidth");
  // Some drivers print 0-0 for every pair, which says nothing.
  const auto unrated = [&](const auto& pair) {
    return links_in(*bandwidths, pair.first.first, pair.first.second) == 0;
  };
  if (bandwidths != nullptr && std::ranges::all_of(weights, unrated)) bandwidths = nullptr;
  for (const auto& [ends, weight] : weights) {
    const bool direct = weight == lightest && number_in(report.find("hops"), ends.first, ends.second) == 1;
    const int links =
        bandwidths == nullptr ? static_cast<int>(direct) : links_in(*bandwidths, ends.first, ends.second);
    if (links > 0) survey.between_accelerators[ends] = links;
    survey.forwards = survey.forwards || links == 0;
  }
  if (!weights.empty() && bandwidths == nullptr) {
    if (report.find("weight") == nullptr)
      survey.warn("without the table of weights, an indirect xGMI pair may be taken as direct");
    survey.warn(
        "the file does not count parallel links, so each direct pair gets one; `rocm-smi --showtopo "
        "--shownodesbw` can count them");
  }
  survey.merge_numa_nodes(report.numa_nodes.size());
  return survey;
}

}  // namespace racksim::importing
