#include "sim/input/catalog/catalog.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <sstream>

#include "models/neural/llm_memory.hpp"
#include "sim/input/neural/llm_reader.hpp"
#include "sim/input/system/hardware_reader.hpp"
#include "tests/input/refusal.hpp"
#include "tests/support/near.hpp"
#include "tests/support/scenario_text.hpp"

namespace racksim::testing {
namespace {

void check_sourced(const Field& field, const CatalogEntry& entry) {
  if (std::ranges::find(entry.figures, field.path, &Figure::path) != entry.figures.end()) return;
  const bool is_number =
      field.node->is_scalar() && std::isdigit(static_cast<unsigned char>(field.node->text.front())) != 0;
  CHECK_MESSAGE(!is_number, entry.name, ": ", field.path, " has no source");
  for (Node& child : field.node->children) check_sourced(field.child(child), entry);
}

TEST_CASE("every built-in figure has a status and a source, and every entry a description") {
  const Catalog catalog;
  for (const std::string_view kind : catalog_kinds) {
    for (const std::string& name : catalog.names(kind)) {
      CatalogEntry entry = catalog.entry(kind, name, {});
      CHECK_FALSE(entry.description.empty());
      check_sourced({&entry.body}, entry);
      // A key that names no citation would be left as one word.
      for (const Figure& figure : entry.figures)
        CHECK_MESSAGE(figure.source.find_first_of(" :") != std::string::npos, figure.source);
    }
  }
}

TEST_CASE("the models have their published parameter counts and cache sizes") {
  struct Expected {
    const char* name;
    double parameters;
    double kv_bytes;
  };
  for (const Expected& model : {Expected{"llama-2-7b", 6'738'415'616, 524'288},
                                {"llama-2-13b", 13'015'864'320, 819'200},
                                {"llama-2-70b", 68'976'648'192, 327'680},
                                {"llama-3.1-8b", 8'030'261'248, 131'072},
                                {"llama-3.1-70b", 70'553'706'496, 327'680},
                                {"llama-3.1-405b", 405'853'388'800, 516'096},
                                {"mixtral-8x7b", 46'702'792'704, 131'072},
                                {"qwen3-32b", 32'762'123'264, 262'144},
                                {"qwen3-235b-a22b", 235'093'634'560, 192'512},
                                {"deepseek-v3", 671'026'419'200, 70'272},
                                {"gpt-oss-120b", 116'829'156'672, 36'864},
                                {"gpt-oss-20b", 20'914'757'184, 24'576},
                                {"qwen3-30b-a3b", 30'532'122'624, 98'304},
                                {"kimi-k2", 1'026'408'232'448, 70'272},
                                {"deepseek-v3.2", 671'877'944'064, 70'272 + 8052},
                                {"glm-5", 743'911'218'432, 89'856 + 10'296},
                                {"glm-5.2", 743'377'019'904, 89'856 + 2772},
                                {"llama-4-maverick", 400'711'848'960, 49'152}}) {
    Node name = Node::scalar(model.name);
    const LlmShard whole{read_llm_shape({&name}, Catalog{})};
    CHECK(weights_held(whole).parameters == model.parameters);
    CHECK(cache_size(whole).per_token.value == model.kv_bytes);
  }
}

TEST_CASE("Helios has 72 accelerators, each with three links to each of 12 switches") {
  const Topology topology = read_text(one_job, {"system=helios"}).topology;
  CHECK(std::ranges::count(topology.nodes, NodeKind::accelerator, &NodeSpec::kind) == 72);
  CHECK(std::ranges::count(topology.links, Tier::host, &LinkSpec::tier) == 72);
  Bandwidth of_gpu0;
  for (const LinkSpec& link : topology.links)
    of_gpu0 += link.bandwidth * (link.a == 0 && link.tier == Tier::scale_up ? link.count : 0);
  CHECK(of_gpu0.value == near(12 * 3 * 50e9 * 0.905));
}

TEST_CASE("a user's entry may change the built-in one of its name, and keeps the sources of the rest") {
  Scratch scratch;
  scratch.write(
      "devices/h100.yaml",
      "base: h100\nmemory: {value: 94 GB, status: published, source: A data sheet}\nload_latency: 1 us");
  Catalog catalog;
  catalog.add_folder(scratch.path());
  Node name = Node::scalar("H100");
  const DeviceSpec device = read_device({&name}, catalog);
  CHECK(device.memory.value == 94e9);
  CHECK(device.memory_bandwidth.value == 3.35e12);
  const std::vector<Figure>& figures = catalog.entry("devices", "h100", {}).figures;
  CHECK(std::ranges::find(figures, "memory", &Figure::path)->source == "A data sheet");
  CHECK(std::ranges::count(figures, "memory_bandwidth", &Figure::path) == 1);
  CHECK(std::ranges::count(figures, "load_latency", &Figure::path) == 0);
}

TEST_CASE("a catalog folder that is missing, misfiled or circular is refused") {
  Scratch scratch;
  Catalog catalog;
  CHECK(refusal_of([&] { catalog.add_folder(scratch.path() / "none"); }) == Holding{"cannot read"});
  scratch.write("loop/devices/a.yaml", "base: b");
  scratch.write("loop/devices/b.yaml", "base: a");
  catalog.add_folder(scratch.path() / "loop");
  CHECK(refusal_of([&] { return catalog.entry("devices", "a", {}); }) == Holding{"inherits from itself"});
  scratch.write("odd/device/a.yaml", "base: h100");
  CHECK(refusal_of([&] { catalog.add_folder(scratch.path() / "odd"); }) ==
        Holding{"did you mean 'devices'?"});
}

void check_same_places(const Node& packed, const Node& parsed) {
  REQUIRE(packed.origin.text() == parsed.origin.text());
  REQUIRE(packed.key_origin.text() == parsed.key_origin.text());
  for (std::size_t child = 0; child < parsed.children.size(); ++child)
    check_same_places(packed.children.at(child), parsed.children[child]);
}

TEST_CASE("each built-in file is as its YAML would be parsed, with its lines and columns") {
  REQUIRE_FALSE(built_in_files().empty());
  for (const BuiltInFile& file : built_in_files()) {
    const std::string path{file.path};
    std::ostringstream text;
    text << std::ifstream{"scenarios/catalog/" + path}.rdbuf();
    const Node parsed = parse_yaml(text.str(), std::string{built_in_prefix} + path, {});
    CHECK(to_yaml(file.tree()) == to_yaml(parsed));
    check_same_places(file.tree(), parsed);
  }
}

}  // namespace
}  // namespace racksim::testing
