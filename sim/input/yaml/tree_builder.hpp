// Builds our tree from yaml-cpp's events. yaml-cpp's own tree keeps repeated keys, ignores `<<`, and lets
// aliases form cycles or multiply without bound; here an alias is a copy that counts against the limits.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/mark.h>

#include "sim/input/yaml/node.hpp"

namespace racksim {

class TreeBuilder final : public YAML::EventHandler {
 public:
  /// `source` is the text being parsed, and must outlive the builder.
  TreeBuilder(std::string_view source, std::string file_name, std::filesystem::path folder);

  Node take_root() { return std::move(root_); }
  [[nodiscard]] Origin origin_of(const YAML::Mark& mark) const;
  /// Where the innermost unfinished list or map began.
  [[nodiscard]] Origin unfinished() const;
  /// Where the last value or key began.
  [[nodiscard]] Origin latest() const { return origin_of(latest_); }

  void OnDocumentStart(const YAML::Mark& mark) override;
  void OnDocumentEnd() override { finished_ = true; }
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override;
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override;
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override;
  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override;
  void OnSequenceEnd() override { close(); }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override;
  void OnMapEnd() override { close(); }

 private:
  /// A list or map whose end is still to come.
  struct Open {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Node> key;  ///< Read, and waiting for its value.
    bool key_merges = false;
    std::set<std::string> keys;
    std::optional<Node> merged;  ///< The value of `<<`.
  };

  Node make(Node::Shape shape, const YAML::Mark& mark, const std::string& tag = "?");
  void open(Node node, YAML::anchor_t anchor);
  void close();
  void add(Node node, YAML::anchor_t anchor, bool is_merge_key = false);
  void charge(const Node& node, std::size_t depth, const Origin& origin);
  static void add_key(Open& map, Node key, bool merges);
  static void add_value(Open& map, Node key, Node value);
  static void inherit(Open& map, Node source);

  std::string_view source_;
  std::string file_name_;
  std::filesystem::path folder_;
  Node root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  YAML::Mark latest_;
  std::size_t nodes_ = 0;
  std::size_t text_bytes_ = 0;
  bool finished_ = false;
};

}  // namespace racksim
