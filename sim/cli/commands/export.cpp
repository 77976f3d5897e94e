#include <iostream>
#include <utility>

#include "sim/cli/console.hpp"
#include "sim/core/error.hpp"
#include "sim/output/csv_writer.hpp"
#include "sim/output/result_file.hpp"

namespace racksim::cli {
namespace {

ExitStatus export_table(const Arguments& arguments) {
  const std::optional<std::string> table = arguments.value("table");
  if (!table) throw InputError{{"racksim export"}, "needs --table NAME, such as --table requests"};
  const InParts<Table> parts = read_table_in_parts(arguments.operands.front(), *table);
  // Damage is found before any row is printed, so that a pipe never gets half a table.
  parts([](const Table& /*part*/) {});
  auto* write = write_csv;
  parts([&](const Table& part) { std::exchange(write, write_csv_rows)(std::cout, part); });
  print("");
  return ExitStatus::done;
}

}  // namespace

Command export_command() {
  return {"export",
          "FILE.h5",
          1,
          1,
          "Print one table of a result file as CSV.",
          {{"table", "NAME", "The table, such as requests, flows or points."}},
          export_table};
}

}  // namespace racksim::cli
