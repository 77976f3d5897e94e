#include "sim/input/files/flow_file.hpp"

#include <doctest/doctest.h>

#include "tests/input/refusal.hpp"
#include "tests/support/scratch.hpp"

namespace racksim::testing::flow_file_test {
namespace {

FlowFile read(const std::string& rows, const std::string& header = "id,start_s,src,dst,bytes\n") {
  Scratch scratch;
  return read_flows(scratch.write("flows.csv", header + rows), {});
}

std::string refusal(const std::string& rows) {
  return refusal_of([&] { read(rows); });
}

TEST_CASE("flows are sorted by start and keep their absolute times") {
  const FlowFile flows = read("late,2.5,gpu0,host1,180000000000\nb,1,gpu1,gpu2,0\na,1,gpu1,gpu2,4e8\n");
  REQUIRE(flows.rows.size() == 3);
  CHECK(flows.rows[0].id == "b");
  CHECK(flows.rows[0].bytes == Bytes{0});
  CHECK(flows.rows[1].bytes == Bytes{4e8});
  const FlowRow& late = flows.rows[2];
  CHECK(late.start.ticks() == 2'500'000'000'000);
  CHECK(late.from == "gpu0");
  CHECK(late.to == "host1");
  CHECK(late.bytes == Bytes{180e9});
  CHECK(late.line == 2);
}

TEST_CASE("the hash of flows follows their values, not their spelling") {
  const std::uint64_t hash = read("1,0.5,a,b,1000").hash;
  CHECK(read("\nb;a;1.000;0,50;1", "Flows\nDST;Src;Bytes;Start (s);ID\n").hash == hash);
  for (const char* other :
       {"2,0.5,a,b,1000", "1,0.6,a,b,1000", "1,0.5,c,b,1000", "1,0.5,a,c,1000", "1,0.5,a,b,1001"}) {
    CHECK(read(other).hash != hash);
  }
}

TEST_CASE("a bad flow names its line and column") {
  CHECK(refusal("7,0,a,b,1\n7,1,a,b,1") ==
        Holding{"flows.csv:3: id: '7' is repeated; it is already on line 2"});
  CHECK(refusal("7,-1,a,b,1") == Holding{"flows.csv:2: start_s: '-1'"});
  CHECK(refusal("7,1800000000,a,b,1") == Holding{"later than 100 days"});
  CHECK(refusal("7,0,,b,1") == Holding{"flows.csv:2: src: an empty value"});
  CHECK(refusal("7,0,a,b,1.5") == Holding{"bytes: '1.5' is not a whole number"});
  CHECK(refusal("7,0,a,b,1e99") == Holding{"limit of 1 PB"});
  CHECK(refusal_of([] { read("7,0,a,b,1", "id,start_s,src,dst,byte\n"); }) == Holding{"no column 'bytes'"});
}

}  // namespace
}  // namespace racksim::testing::flow_file_test
