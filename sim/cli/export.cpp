#include <iostream>

#include "sim/cli/console.hpp"
#include "sim/core/error.hpp"
#include "sim/output/csv_writer.hpp"
#include "sim/output/result_file.hpp"

namespace racksim {
namespace {

ExitStatus export_table(const Arguments& arguments) {
  const std::optional<std::string> table = arguments.value("table");
  if (!table) throw InputError{{"racksim export"}, "needs --table NAME, such as --table requests"};
  write_csv(std::cout, read_table(arguments.operands.front(), *table));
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

}  // namespace racksim
