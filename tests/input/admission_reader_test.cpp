#include "sim/input/deployment/admission_reader.hpp"

#include <doctest/doctest.h>

#include "tests/input/refusal.hpp"

namespace racksim::testing::admission_reader_test {
namespace {

/// For a plain server with two workloads, of which `chat` has a deadline.
std::vector<AdmissionSpec> read(std::string_view yaml) {
  Node node = parse_yaml(yaml, "s.yaml", {});
  const AdmissionSetting setting{{"chat", "batch"}, {true, false}, false};
  read_admission({&node, "admission"}, setting);
  // The defaults written into the tree must read back.
  return read_admission({&node, "admission"}, setting);
}

TEST_CASE("the keys common to admission policies are read") {
  const auto specs = read(
      "{a: {policy: concurrency_limit, max_in_flight: 4, workloads: [batch], per_workload: true, "
      "signal_delay: 2 s}, b: {policy: codel}}");
  REQUIRE(specs.size() == 2);
  CHECK(specs[0].scope == Scope::deployment);
  CHECK(specs[0].workloads == std::vector<std::uint32_t>{1});
  CHECK(specs[0].per_workload);
  CHECK(specs[0].signal_delay == Duration::from_seconds(2));
  CHECK(specs[1].name == "b");
  CHECK(specs[1].scope == Scope::replica);
}

TEST_CASE("admission policies need few keys") {
  for (const char* yaml :
       {"utilisation", "deadline", "codel", "adaptive_concurrency", "{policy: utilisation, capacity: 64}",
        "{policy: adaptive_concurrency, algorithm: aimd}", "{policy: token_bucket, rate: 45/s}",
        "{policy: fair_share, max_in_flight: 8}", "{policy: priority_shedding, max_queue: 8}"})
    CHECK(read(yaml).size() == 1);
}

TEST_CASE("admission settings that could have no effect are refused") {
  const std::vector<std::pair<std::string_view, std::string_view>> cases{
      {"kv_pressure", "needs a KV cache"},
      {"{policy: token_bucket, rate: 1/s, counts: tokens}", "admission.counts: only an LLM's"},
      {"{policy: deadline, workloads: [batch]}", "no workload that this policy covers has a deadline"},
      {"{policy: codel, workloads: [chta]}", "'chta' is not a workload of this deployment"},
      {"{policy: codel, workloads: [chat, chat]}", "listed twice"},
      {"{policy: codel, signal_delay: 1 s}", "has no effect on codel"},
      {"{policy: deadline, per_workload: true}", "has no effect on deadline"},
      {"{policy: utilisation, capacity: 8, window: 1 s}", "has no effect with 'capacity'"},
      {"{policy: adaptive_concurrency, backoff: 50%}", "only with 'algorithm: aimd'"},
      {"{policy: adaptive_concurrency, target: 1 s, tolerance: 3}", "and no 'target'"},
      {"{policy: adaptive_concurrency, algorithm: aimd, workloads: [batch]}", "aimd needs a 'target'"},
      {"{policy: adaptive_concurrency, min_limit: 9, max_limit: 8}", "at most 'max_limit'"},
      {"{policy: adaptive_concurrency, initial_limit: 9, max_limit: 8}", "must be between"}};
  for (const auto& each : cases) CHECK(refusal_of([&] { read(each.first); }) == Holding{each.second});
}

}  // namespace
}  // namespace racksim::testing::admission_reader_test
