#include <doctest/doctest.h>
#include <fmt/core.h>

#include "sim/input/workload/arrivals_reader.hpp"
#include "tests/input/refusal.hpp"
#include "tests/support/scratch.hpp"

namespace racksim::testing::trace_formats_test {
namespace {

/// A trace as a scenario replays it.
struct Replayed {
  std::shared_ptr<const Trace> trace;
  std::string rows;  ///< `seconds/input/output ` for each.
  std::vector<std::string> warnings;
};

Replayed replay(std::string_view text, std::string_view keys = "") {
  Scratch scratch;
  scratch.write("load", text);
  TraceCache traces;
  Context context{.traces = &traces, .folder = scratch.path()};
  Node node = parse_yaml(fmt::format("process: trace\nfile: load\n{}", keys), "s.yaml", scratch.path());
  const ArrivalSpec spec = read_arrivals({&node, "arrivals"}, context);
  Replayed replayed{std::get<TraceArrivals>(spec).trace, "", context.warnings};
  const auto process = make_arrivals(spec, {0, ""});
  while (const std::optional<Arrival> next = process->next())
    replayed.rows +=
        fmt::format("{}/{}/{} ", next->at.seconds(), next->row->input_tokens, next->row->output_tokens);
  return replayed;
}

std::string refusal(std::string_view text, std::string_view keys = "") {
  return refusal_of([&] { replay(text, keys); });
}

std::string burst(std::string_view rows) {
  return fmt::format("Timestamp,Model,Request tokens,Response tokens,Total tokens,Log Type\n{}", rows);
}

std::string mooncake(std::string_view at, int input, std::string_view blocks) {
  return fmt::format(R"({{"timestamp": {}, "input_length": {}, "output_length": 9, "hash_ids": [{}]}})"
                     "\n",
                     at, input, blocks);
}

TEST_CASE("BurstGPT's failed requests are left out, with one warning") {
  const Replayed replayed = replay(burst("3,a,0,0,0,x\n5,a,40,2,42,x\n6,a,70,0,70,x\n9,b,10,1,11,x"));
  CHECK(replayed.trace->format == "burstgpt");
  CHECK(replayed.rows == "0/40/2 4/10/1 ");
  REQUIRE(replayed.warnings.size() == 1);
  CHECK(replayed.warnings[0] == Holding{"left out 2 of the file's 4 rows"});
  CHECK(refusal(burst("5,a,40,0,40,x")) == Holding{"every request in it failed"});
  CHECK(refusal(burst("5,a,40,2,42,x\n6,a,-1,0,0,x")) == Holding{"load:3: Request tokens: '-1'"});
  CHECK(refusal(burst("5,a,40,2,42,x\n6,a,1,,1,x")) == Holding{"load:3: Response tokens: an empty value"});
}

TEST_CASE("a trace that outlasts the clock is replayed in part, or faster") {
  // Day 120 begins at 10,368,000 s.
  const std::string text = burst("0,a,1,1,2,x\n60,a,2,1,3,x\n10368000,a,3,1,4,x\n10368000.25,a,4,1,5,x");
  CHECK(refusal(text) == Holding{"its rows span 120 days, and a run can last 100"});
  CHECK(replay(text, "end: 120 d").rows == "0/1/1 60/2/1 ");
  CHECK(replay(text, "start: 120 d").rows == "0/3/1 0.25/4/1 ");
  CHECK(replay(text, "speedup: 2").rows == Holding{"0/1/1 30/2/1 5184000/3/1 5184000.12"});
  CHECK(refusal(text, "start: 121 d") == Holding{"no row lies between"});
}

TEST_CASE("Mooncake's times are milliseconds, and its blocks stay with their rows") {
  const std::string early = mooncake("1000", 512, "4");
  const std::string late = mooncake("2500", 513, "4, 18446744073709551615");
  const Replayed replayed = replay(late + "\n" + early);
  CHECK(replayed.trace->format == "mooncake");
  CHECK(replayed.rows == "0/512/9 1.5/513/9 ");
  CHECK(replayed.trace->has_prefixes);
  CHECK(replayed.trace->blocks == std::vector<std::uint64_t>{4, 4, UINT64_MAX});
  CHECK(replayed.trace->blocks_of(1).size() == 2);
  CHECK(replay(as_utf16(early + late)).trace->hash == replayed.trace->hash);
  CHECK(replay(mooncake("1000", 512, "5") + late).trace->hash != replayed.trace->hash);
}

TEST_CASE("a malformed JSON row names its line") {
  const std::string good = mooncake("0", 5, "1");
  CHECK(refusal(good + "{\"timestamp\": 1\n" + good) == Holding{"load:2:16: the JSON ends here"});
  CHECK(refusal(good + "{timestamp: 1}") == Holding{"load:2:3: this is not valid JSON"});
  CHECK(refusal(good + R"({"timestamp": 1})") == Holding{"load:2: there is no key 'input_length'"});
  CHECK(refusal(good + mooncake("-1", 5, "1")) ==
        Holding{"load:2: timestamp: '-1' is not a number of milliseconds"});
  CHECK(refusal(good + mooncake("1", 0, "")) == Holding{"load:2: input_length: '0' is not a positive"});
  CHECK(refusal(good + mooncake("1", 5, "1.5")) == Holding{"load:2: hash_ids: '1.5' is not a whole number"});
  CHECK(refusal(good + mooncake("1", 48, "1, 2, 3")) ==
        Holding{"load:2: hash_ids: a prompt of 48 tokens has 1 block of 512 tokens, not 3"});
  CHECK(refusal(R"([{"arrival_s": 0}])") == Holding{"expected one JSON object"});
  CHECK(refusal(R"({"arrival_s": 0, "arrival_s": 1})") == Holding{"is given twice"});
  CHECK(refusal("{\"arrival_s\": 0}\n{\"arrival_s\": 0, \"input_tokens\": 1}") ==
        Holding{"load:2: input_tokens: the first row lacks"});
}

TEST_CASE("other JSON lines are read by their plain or named keys") {
  CHECK(replay("{\"arrival_s\": 1.250, \"x\": {\"input_tokens\": 3}}\n{\"arrival_s\": 2}").rows ==
        "0/0/0 0.75/0/0 ");
  const std::string_view text = R"({"timestamp": "2024-05-12T00:00:00Z", "in": 7})";
  CHECK(refusal(text) == Holding{"are not the keys of a known trace"});
  CHECK(replay(text, "columns: {arrival_s: timestamp, input_tokens: in}").rows == "0/7/0 ");
  const Replayed unhashed =
      replay(mooncake("0", 48, "1, 2, 3") + mooncake("2", 5, "1"), "columns: {arrival_s: timestamp}");
  CHECK(unhashed.rows == "0/48/9 2/5/9 ");
  CHECK_FALSE(unhashed.trace->has_prefixes);
  CHECK(unhashed.warnings.at(0) == Holding{"'hash_ids' are not used"});
  CHECK(replay("[chat]\narrival_s\n0").rows == "0/0/0 ");
}

TEST_CASE("a detailed vLLM result replays its start times, without the requests that failed") {
  const std::string_view text = R"({
    "max_concurrency": 4, "input_lens": [10, 20, 30, 40], "output_lens": [1, 2, 0, 4], "itls": [[], [0.1], [], []],
    "start_times": [900.75, 0.0, 900.5, 900.25], "errors": ["", "refused", "", ""]
  })";
  const Replayed replayed = replay(text);
  CHECK(replayed.rows == "0/40/4 0.5/10/1 ");
  CHECK(replayed.trace->failed_rows == 2);
  CHECK(replayed.warnings.at(1) == Holding{"at most 4 requests in flight"});
  CHECK(refusal(text, "columns: {arrival_s: t}") == Holding{"remove 'columns'"});
  CHECK(refusal(R"({"input_lens": [1], "output_lens": [-1], "start_times": [0]})") ==
        Holding{"output_lens[0]: '-1'"});
  CHECK(refusal(R"({"input_lens": [1], "output_lens": [], "start_times": [0]})") ==
        Holding{"output_lens: has 0 items"});
  CHECK(refusal("{\"input_lens\": []}\n{\"input_lens\": []}") == Holding{"load:2: a second result"});
}

TEST_CASE("a vLLM result without start times is refused, with the workload that it describes") {
  const auto result = [](std::string_view keys) {
    return refusal(fmt::format(
        R"({{"num_prompts": 2, "completed": 2, "total_input_tokens": 200, "total_output_tokens": 20, {}}})",
        keys));
  };
  CHECK(result(R"("request_rate": "inf", "max_concurrency": null)") == Holding{"is a summary"});
  CHECK(result(R"("request_rate": 5, "input_lens": [50, 150])") == Holding{"has lengths but no start times"});
  CHECK(result(R"("request_rate": "inf", "max_concurrency": 4)") ==
        Holding{"{arrivals: {process: closed_loop, clients: 4}, requests: 2, input_tokens: 100, "
                "output_tokens: 10}"});
  CHECK(result(R"("label": "a \" NaN", "std": NaN, "request_rate": 5, "burstiness": Infinity)") ==
        Holding{"{process: constant, rate: 5/s}"});
  // A gamma distribution's cv is 1 / sqrt(shape).
  CHECK(result(R"("request_rate": 5.0, "burstiness": 0.25)") ==
        Holding{"{process: gamma, rate: 5/s, cv: 2}"});
}

}  // namespace
}  // namespace racksim::testing::trace_formats_test
