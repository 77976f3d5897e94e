// Finish times from an independent solver: SimGrid 3.32, with its CM02 model and no TCP effects.
#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include <doctest/doctest.h>

#include "tests/fabric/bench.hpp"

namespace racksim::testing {
namespace {

using Row = std::vector<std::string>;

/// Without the header; none if there is no such file.
std::vector<Row> read_rows(const std::filesystem::path& path) {
  std::ifstream file{path};
  std::vector<Row> rows;
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) {
    std::istringstream cells{line};
    Row& row = rows.emplace_back();
    for (std::string cell; std::getline(cells, cell, ',');) row.push_back(cell);
  }
  return rows;
}

double worst_difference_s(const std::filesystem::path& folder) {
  System system;
  std::vector<NodeId> all_nodes;
  std::map<std::string, NodeId> nodes;
  std::map<std::string, std::size_t> links;
  for (const Row& link : read_rows(folder / "links.csv")) {
    for (const std::string& end : {link[0], link[1]}) {
      if (!nodes.contains(end)) all_nodes.push_back(nodes[end] = system.add_node(end));
    }
    links[link[0] + link[1]] = system.join(nodes[link[0]], nodes[link[1]], std::stod(link[2]) / giga);
  }

  Bench bench{system, all_nodes};
  for (const Row& event : read_rows(folder / "events.csv")) {
    bench.set_bandwidth_at(std::stod(event[0]), links.at(event[1] + event[2]), std::stod(event[3]) / giga);
  }
  std::map<std::string, std::uint64_t> tags;
  for (const Row& flow : read_rows(folder / "flows.csv")) {
    tags[flow[0]] =
        bench.send_at(std::stod(flow[1]), {nodes.at(flow[2]), nodes.at(flow[3]), Bytes{std::stod(flow[4])}});
  }
  bench.run();

  const std::vector<Row> expected = read_rows(folder / "expected.csv");
  REQUIRE(!expected.empty());
  double worst = 0;
  for (const Row& row : expected) {
    worst = std::max(worst, std::abs(bench.finish_s(tags.at(row[0])) - std::stod(row[1])));
  }
  return worst;
}

TEST_CASE("contending transfers finish within 2 ns of SimGrid's times") {
  const std::filesystem::path cases = "tests/fabric/cases";
  CHECK(worst_difference_s(cases / "parking-lot") <= 2e-9);
  CHECK(worst_difference_s(cases / "ring4") <= 2e-9);
  CHECK(worst_difference_s(cases / "capacity-drop") <= 2e-9);
}

}  // namespace
}  // namespace racksim::testing
