#include <doctest/doctest.h>
#include <fmt/core.h>

#include "sim/input/yaml/merge.hpp"
#include "tests/input/refusal.hpp"
#include "tests/support/scratch.hpp"

namespace racksim::testing::yaml_merge_test {
namespace {

Node parsed(std::string_view text) { return parse_yaml(text, "s.yaml", "here"); }

std::string merged(std::string_view base, Node overlay) {
  Node tree = parsed(base);
  merge_into(tree, std::move(overlay));
  return to_inline_yaml(tree);
}
std::string merged(std::string_view base, std::string_view overlay) { return merged(base, parsed(overlay)); }

Node with_set(std::string_view base, std::string_view path, std::string_view value) {
  Node tree = parsed(base);
  set_path(tree, path, parsed(value), {.file = "--set"});
  return tree;
}
std::string set(std::string_view base, std::string_view path, std::string_view value) {
  return to_inline_yaml(with_set(base, path, value));
}

TEST_CASE("maps merge, and lists and scalars replace") {
  CHECK(merged("{a: {x: 1, y: [1, 2]}, b: 1}", "{a: {y: [3], z: 4}, b: {c: 2}}") ==
        "{a: {x: 1, y: [3], z: 4}, b: {c: 2}}");
  CHECK(merged("routing: {policy: a, x: 1}", "routing: a") == "{routing: a}");
}

TEST_CASE("another choice drops the inherited keys") {
  for (const char* key : {"policy", "process", "dist", "kind", "preset", "base"}) {
    const std::string base = fmt::format("{{{}: a, x: 1}}", key);
    CHECK(merged(base, fmt::format("{{y: 2, {}: b}}", key)) == fmt::format("{{y: 2, {}: b}}", key));
    CHECK(merged(base, fmt::format("{}: A", key)) == fmt::format("{{{}: A, x: 1}}", key));
  }
  CHECK(merged("x: 1", "policy: a") == "{policy: a}");
  CHECK(merged("x: 1", "kind: a") == "{x: 1, kind: a}");
}

TEST_CASE("a deployment that is called base is not a choice") {
  CHECK(merged("chat: {x: 1}", "base: {x: 2}") == "{chat: {x: 1}, base: {x: 2}}");
}

TEST_CASE("a bare name is expanded when a map is laid over it") {
  CHECK(merged("model: m", "model: {x: 1}") == "{model: {base: m, x: 1}}");
  CHECK(merged("system: s", "system: {copies: 2}") == "{system: {preset: s, copies: 2}}");
  CHECK(merged("arrivals: p", "arrivals: {x: 1}") == "{arrivals: {process: p, x: 1}}");
  CHECK(merged("precision: fp8", "precision: {kv: bf16}") == "{precision: {weights: fp8, kv: bf16}}");
  CHECK(merged("routing: a", "routing: {policy: b}") == "{routing: {policy: b}}");
}

TEST_CASE("an expanded name keeps its own folder") {
  Node tree = parse_yaml("model: config.json", "base.yaml", "models");
  merge_into(tree, parsed("model: {x: 1}"));
  CHECK(tree.find("model")->find("base")->folder == "models");
}

TEST_CASE("a model or admission of another form replaces") {
  CHECK(merged("model: m", "model: {service_time: 1 s}") == "{model: {service_time: 1 s}}");
  CHECK(merged("model: {service_time: 1 s}", "model: {ops: []}") == "{model: {ops: []}}");
  CHECK(merged("model: {batch_times: {1: a}}", "model: {batch_times: {2: b}}") ==
        "{model: {batch_times: {1: a, 2: b}}}");
  CHECK(merged("admission: none", "admission: {a: {x: 1}}") == "{admission: {a: {x: 1}}}");
  CHECK(merged("admission: {policy: p}", "admission: {a: {x: 1}}") == "{admission: {a: {x: 1}}}");
  CHECK(merged("admission: {a: {x: 1}}", "admission: {b: {x: 2}}") == "{admission: {a: {x: 1}, b: {x: 2}}}");
  CHECK(merged("admission: {policy: p, x: 1}", "admission: {x: null}") ==
        "{admission: {policy: p, x: null}}");
}

TEST_CASE("a null also deletes from a preset that is merged in later") {
  Node user = parsed("{a: {x: 1}, b: null}");
  merge_into(user, parsed("{a: null, b: {y: 2}, c: [null, {z: null}]}"));
  Node preset = parsed("{a: {w: 0}, b: {w: 0}, d: 1}");
  merge_into(preset, user);
  drop_nulls(preset);
  CHECK(to_inline_yaml(preset) == "{b: {y: 2}, d: 1, c: [null, {}]}");
}

TEST_CASE("a path replaces one value and makes the maps on its way") {
  CHECK(set("a: {b: {x: 1}, c: 2}", "a.b", "{y: 2}") == "{a: {b: {y: 2}, c: 2}}");
  CHECK(set("a: null", "a.b.c", "1") == "{a: {b: {c: 1}}}");
  CHECK(set("a: [{x: 1}, {x: 2}]", "a.1.x", "3") == "{a: [{x: 1}, {x: 3}]}");
  CHECK(set("a: {1: x}", "a.2", "y") == "{a: {1: x, 2: y}}");
  CHECK(set("batching: window", "batching.max_batch", "4") == "{batching: {policy: window, max_batch: 4}}");
  CHECK(set("routing: {policy: a, x: 1}", "routing.policy", "b") == "{routing: {policy: b, x: 1}}");
  CHECK(set("model: m", "model.service_time.mean", "1 s") == "{model: {service_time: {mean: 1 s}}}");
  CHECK(set("admission: none", "admission.gate.policy", "p") == "{admission: {gate: {policy: p}}}");
  CHECK(with_set("{}", "a.b", "1").find("a")->origin.file == "--set");
}

TEST_CASE("a value that was set replaces a preset's, while its siblings merge") {
  CHECK(merged("a: {b: {x: 1}, c: 2}", with_set("{}", "a.b", "{y: 2}")) == "{a: {b: {y: 2}, c: 2}}");
}

TEST_CASE("a path that leads nowhere is refused") {
  const auto refusal = [](std::string_view path) {
    return refusal_of([&] { set("{a: 1, b: [1, 2]}", path, "0"); });
  };
  CHECK(refusal("a.x") == "--set: cannot set 'a.x': 'a' is the single value '1'; set it as a whole");
  for (const char* path : {"b.2", "b.x", "b.-1", "b.1x"})
    CHECK(refusal(path) == Holding{"a list of 2 items"});
  for (const char* path : {"", "a.", ".a", "c..d"}) CHECK(refusal(path) == Holding{"is not a path"});
}

TEST_CASE("extends is followed from the file that names it") {
  Scratch scratch;
  scratch.write("common/root.yaml", "{a: 1, b: 1, c: 1}");
  scratch.write("common/middle.yaml", "{extends: root.yaml, b: 2}");
  const Node tree = load_with_extends(scratch.write("s.yaml", "{extends: common/middle.yaml, c: null}"));
  CHECK(to_inline_yaml(tree) == "{a: 1, b: 2, c: null}");
  CHECK(tree.find("b")->folder == scratch.path() / "common");
}

TEST_CASE("a bad extends is refused where it is written") {
  Scratch scratch;
  const auto refusal = [&](std::string_view text) {
    return refusal_of([&] { load_with_extends(scratch.write("s.yaml", text)); });
  };
  scratch.write("loop.yaml", "extends: ./s.yaml");
  for (int n = 0; n < 40; ++n)
    scratch.write(fmt::format("{}.yaml", n), fmt::format("extends: {}.yaml", n + 1));

  CHECK(refusal("extends: s.yaml") == Holding{"extends itself"});
  CHECK(refusal("extends: loop.yaml") == Holding{"loop.yaml:1:10: extends: "});
  CHECK(refusal("extends: 0.yaml") == Holding{"at most 32 files"});
  CHECK(refusal("extends: absent.yaml") == Holding{"s.yaml:1:10: extends: cannot read"});
  CHECK(refusal("extends: [a, b]") == Holding{"the path of one file"});
  CHECK(refusal("") == Holding{"s.yaml: the file is empty"});
  CHECK(refusal("[1]") == Holding{"s.yaml:1:1: expected a map"});
}

}  // namespace
}  // namespace racksim::testing::yaml_merge_test
