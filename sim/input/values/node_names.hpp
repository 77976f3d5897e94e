// Finds nodes as a scenario names them: `gpu3`, a group (`gpu`), a range (`gpu0..35`), or a list of those.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "models/hardware/topology.hpp"
#include "sim/input/values/map_reader.hpp"

namespace racksim {

class NodeNames {
 public:
  /// A clash of names is an error at `origin`.
  void add(const std::string& name, const std::string& group, NodeId node, const Origin& origin);

  [[nodiscard]] NodeId find(const std::string& name, const Origin& origin) const;
  [[nodiscard]] std::vector<NodeId> select(const Field& field) const;

 private:
  void select_into(const Field& field, std::vector<NodeId>& nodes) const;

  std::unordered_map<std::string, NodeId> nodes_;
  std::map<std::string, std::vector<std::string>> groups_;
};

}  // namespace racksim
