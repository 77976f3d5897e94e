#include "sim/output/csv_writer.hpp"

#include <cmath>
#include <iterator>
#include <ostream>
#include <string>
#include <string_view>

#include <fmt/format.h>  // Clang cannot link to the format_to in a libfmt that GCC built.

#include "sim/core/error.hpp"
#include "sim/core/text.hpp"

namespace racksim {
namespace {

bool is_unsigned_number(std::string_view text) {
  return !text.starts_with('-') && std::isfinite(parse_plain<double>(text).value_or(NAN));
}

bool could_be_formula(std::string_view text) {
  const std::string_view word = trimmed(text);
  if (word.starts_with('+') || word.starts_with('-')) return !is_unsigned_number(word.substr(1));
  return word.starts_with('=') || word.starts_with('@');
}

void append_text(std::string& line, std::string_view text) {
  // Spreadsheets may split at semicolons and tabs too, and a lone empty field would read as a blank line.
  const bool quoted = text.empty() || text.find_first_of(",;\t\"\r\n") != std::string_view::npos;
  if (quoted) line += '"';
  if (could_be_formula(text)) line += '\'';
  for (const char letter : text) {
    if (letter == '"') line += '"';
    line += letter;
  }
  if (quoted) line += '"';
}

struct AppendCell {
  std::string& line;
  std::size_t row;

  void operator()(const std::vector<double>& values) const {
    // The absolute value, because a NaN may carry a sign.
    fmt::format_to(std::back_inserter(line), "{}",
                   std::isnan(values[row]) ? std::abs(values[row]) : values[row]);
  }
  void operator()(const std::vector<std::int64_t>& values) const { line += std::to_string(values[row]); }
  void operator()(const std::vector<std::string>& values) const { append_text(line, values[row]); }
  void operator()(const Labels& values) const { append_text(line, label_at(values, row)); }
};

void write_line(std::ostream& out, const Table& table, std::string& line, const auto& append_cell) {
  line.clear();
  for (const Column& column : table.columns) {
    if (!line.empty()) line += ',';
    append_cell(column);
  }
  line += '\n';
  out << line;
}

}  // namespace

void write_csv(std::ostream& out, const Table& table) {
  std::string line;
  write_line(out, table, line, [&](const Column& column) { append_text(line, column.name); });
  write_csv_rows(out, table);
}

void write_csv_rows(std::ostream& out, const Table& table) {
  const std::size_t rows = row_count(table);
  std::string line;
  for (std::size_t row = 0; row < rows && out.good(); ++row)
    write_line(out, table, line,
               [&](const Column& column) { std::visit(AppendCell{line, row}, column.values); });
  if (!out.flush())
    throw EnvironmentError{fmt::format("cannot write the whole of table '{}' as CSV", table.name)};
}

}  // namespace racksim
