#include "sim/input/workload/prefix_reader.hpp"

#include <doctest/doctest.h>

#include "tests/input/refusal.hpp"

namespace racksim::testing::prefix_reader_test {
namespace {

SourceSpec read(std::string_view yaml, const ArrivalSpec& arrivals = {}) {
  const Section section{
      "w", "", {key::nested("prefix", no_default, ""), key::nested("conversation", no_default, "")}};
  Node node = parse_yaml(yaml, "s.yaml", {});
  MapReader map{{&node, "w"}, section};
  SourceSpec source{.arrivals = arrivals};
  read_sharing(map, source);
  return source;
}

std::string refusal(std::string_view yaml, const ArrivalSpec& arrivals = {}) {
  return refusal_of([&] { read(yaml, arrivals); });
}

TraceArrivals replay(const Trace& trace) { return {std::make_shared<Trace>(trace)}; }

TEST_CASE("a prefix is one text before every prompt unless told otherwise") {
  CHECK(mean_shared_tokens(read("{}")) == 0);
  CHECK(mean_shared_tokens(read("prefix: {tokens: 2000}")) == 2000);
  CHECK(mean_shared_tokens(read("prefix: {tokens: 2000, count: 10, share: 25%}")) == 500);
  CHECK(turns_per_arrival(read("conversation: {turns: 4, gap: 20 s}")) == 4);
}

TEST_CASE("sharing that contradicts the arrivals is refused") {
  const std::string_view talk = "conversation: {turns: 4, gap: 20 s}";
  CHECK(refusal(talk, ClosedLoop{}) == Holding{"w.conversation: turns arrive at set times"});
  CHECK(refusal(talk, AllAtOnce{}) == Holding{"no request for a later turn"});
  CHECK(refusal(talk, replay({.has_input_tokens = true})) == Holding{"the trace has lengths"});
  CHECK(refusal(talk, replay({})) == "accepted");
  CHECK(refusal("prefix: {tokens: 5}", replay({.has_prefixes = true})) ==
        Holding{"w.prefix: the trace's block hashes"});
  CHECK(refusal("prefix: {tokens: 5}", replay({.has_input_tokens = true})) == "accepted");
  CHECK(refusal("conversation: {turns: 4}") == Holding{"gap"});
}

}  // namespace
}  // namespace racksim::testing::prefix_reader_test
