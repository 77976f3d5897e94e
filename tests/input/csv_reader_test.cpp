#include "sim/input/files/csv_reader.hpp"

#include <doctest/doctest.h>

#include "tests/input/refusal.hpp"
#include "tests/support/scratch.hpp"

namespace racksim::testing::csv_reader_test {
namespace {

/// The columns `start_s` and `name`, as `line:start/name ` for each row.
std::string rows_of(std::string_view text) {
  Scratch scratch;
  const auto is_header = [](const CsvHeader& header) { return header.find("start_s").has_value(); };
  CsvReader table{scratch.write("t.csv", text), {}, is_header, "'start_s'"};
  const std::size_t start = table.column("start_s");
  const std::size_t name = table.column("name");
  table.refuse_rows_above_header(start);
  std::string rows;
  while (table.next_row(3)) {
    rows.append(std::to_string(table.cell(start).line)).append(":").append(table.cell(start).text);
    rows.append("/").append(table.cell(name).text).append(" ");
  }
  return rows;
}

std::string refusal(std::string_view text) {
  return refusal_of([&] { rows_of(text); });
}

TEST_CASE("the header decides the separator, whatever its case and spacing") {
  for (const char* text :
       {"start_s,name\n1,a", "NAME;Start S\na;1", "Start (s)\tx\tName\n1\t\ta", "startS | name\n1 | a",
        "\"start_s\";\"name\";\n\"1\"; \"a\" ;", "# start_s,name\n1,\u00a0a,,"}) {
    CHECK(rows_of(text) == "2:1/a ");
  }
}

TEST_CASE("titles, comments and empty rows are passed over, and lines still count") {
  CHECK(rows_of("sep=;\nLoad, 12\" rack\n\nstart_s;name\n;\n1;a\n# note; 5\n#note\n2;b\n\x1a") ==
        "6:1/a 9:2/b ");
  CHECK(rows_of("name,start_s\n#7,1") == "2:1/#7 ");
}

TEST_CASE("quotes hold separators, quotes and line ends") {
  CHECK(rows_of("start_s,name\n1,\"a,\"\"b\"\"\r\n\r\nc\"\n2,d") == "2:1/a,\"b\"\n\nc 5:2/d ");
}

TEST_CASE("a quote within a bare value is a character") {
  CHECK(rows_of("start_s,name\n1,19\" rack\n2,a \"b\"") == "2:1/19\" rack 3:2/a \"b\" ");
}

TEST_CASE("a row that does not line up is refused") {
  CHECK(refusal("start_s,name\n1,a\n2") == Holding{"t.csv:3: name: the value is missing"});
  CHECK(refusal("start_s,name\n0,5,a") == Holding{"t.csv:2: the row has 3 values and the header 2"});
  CHECK(refusal("start_s,name\n1,\"a\n2,b") == Holding{"t.csv:2: a quote in this row is never closed"});
  CHECK(refusal("start_s,name\n1,\"a\n2,\"b") == Holding{"t.csv:2: text follows a closing quote"});
  CHECK(refusal("start_s,name\n1,a\nstart_s,name") == Holding{"t.csv:3: the header is repeated"});
  CHECK(refusal("1,a\nstart_s,name\n2,b") == Holding{"t.csv:1: this row is above the header"});
  CHECK(refusal("start_s,name\n1,a\n2,b\n3,c\n4,d") == Holding{"t.csv:5: the file has more than 3 rows"});
}

TEST_CASE("a header that will not do says what was expected") {
  CHECK(refusal("") == Holding{"t.csv: the file is empty; expected a header with 'start_s'"});
  CHECK(refusal("Title\nstarts,name\n1,a") == Holding{"t.csv:2: 'starts,name' is not a known header"});
  CHECK(refusal("start_s,nme\n1,a") == Holding{"no column 'name'; did you mean 'nme'?"});
  CHECK(refusal("start_s,name,Name\n1,a,b") == Holding{"two columns are named 'name'"});
  CHECK(refusal("start_s,name\n") == Holding{"t.csv:1: there are no rows"});
}

}  // namespace
}  // namespace racksim::testing::csv_reader_test
