#include "sim/output/csv_writer.hpp"

#include <cmath>
#include <limits>
#include <sstream>

#include <doctest/doctest.h>

#include "sim/core/error.hpp"

namespace racksim {
namespace {

std::string csv(const Table& table) {
  std::ostringstream out;
  write_csv(out, table);
  return out.str();
}

template <class Value>
std::string cell(const Value& value) {
  const std::string text = csv({"table", {{"c", "1", std::vector{value}}}});
  return text.substr(2, text.size() - 3);
}

std::string text_cell(const std::string& text) { return cell(text); }

TEST_CASE("CSV has a header and one line a row, in the order of the columns") {
  const Table table{"flows",
                    {{"id", "text", std::vector<std::string>{"a", "7"}},
                     {"start_s", "s", std::vector{0.5, 2.0}},
                     {"bytes", "B", std::vector<std::int64_t>{9'007'199'254'740'993, -1}},
                     {"src", "text", Labels{{"gpu0", "gpu1"}, {1, 0}}}}};
  CHECK(csv(table) == "id,start_s,bytes,src\na,0.5,9007199254740993,gpu1\n7,2,-1,gpu0\n");
  CHECK(csv({"flows", {{"start_s", "s", std::vector<double>{}}}}) == "start_s\n");
}

TEST_CASE("CSV numbers have the fewest digits that read back exactly") {
  CHECK(cell(0.1) == "0.1");
  CHECK(cell(0.1 + 0.2) == "0.30000000000000004");
  CHECK(cell(100'000.0) == "100000");
  CHECK(cell(1e-12) == "1e-12");
  CHECK(cell(std::nan("")) == "nan");
  CHECK(cell(-std::nan("")) == "nan");
  CHECK(cell(std::numeric_limits<double>::infinity()) == "inf");
}

TEST_CASE("CSV text is quoted where a reader would split or lose it") {
  CHECK(text_cell("a b") == "a b");
  CHECK(text_cell("a,b") == "\"a,b\"");
  CHECK(text_cell("a;b") == "\"a;b\"");
  CHECK(text_cell("a\nb") == "\"a\nb\"");
  CHECK(text_cell(R"(19" rack)") == R"("19"" rack")");
  CHECK(text_cell("") == "\"\"");
}

TEST_CASE("CSV text cannot become a formula, but numbers as text are untouched") {
  for (const std::string formula : {"=1+1", "@SUM(A1)", "+A1", "-1+2", " =1", "-inf", "--1", "-"}) {
    CHECK(text_cell(formula) == "'" + formula);
  }
  for (const std::string plain : {"007", "-5", "+1.5", "-1e-3", "a=b"}) CHECK(text_cell(plain) == plain);
  CHECK(text_cell("\t=SUM(1,2)") == "\"'\t=SUM(1,2)\"");
  CHECK(csv({"table", {{"=name", "text", Labels{{"=label"}, {0}}}}}) == "'=name\n'=label\n");
}

TEST_CASE("CSV that cannot be written is an error") {
  std::ostream closed{nullptr};
  CHECK_THROWS_AS(write_csv(closed, {"table", {{"c", "1", std::vector{1.0}}}}), EnvironmentError);
}

}  // namespace
}  // namespace racksim
