// One way to lay out a deployment, in words and as scenario keys.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "models/serving/deployment_spec.hpp"
#include "sim/input/yaml/node.hpp"

namespace racksim::layouts {

/// A `tensor` of 0 leaves `parallel` as it is written, and a limit of 0 leaves that limit. So does an absent
/// value.
struct Pool {
  std::int64_t tensor = 0;
  std::int64_t data = 1;
  std::int64_t pipeline = 1;
  std::int64_t expert = 1;
  std::int64_t redundant_experts = 0;
  std::int64_t max_batch = 0;
  std::int64_t max_tokens = 0;
  std::int64_t replicas = 1;
  std::optional<bool> overlap;
  std::optional<std::int64_t> draft;  ///< Tokens; 0 takes speculation away. The last pool's holds.

  [[nodiscard]] std::int64_t width() const { return data * tensor * pipeline; }
  auto operator<=>(const Pool&) const = default;
};

/// One pool, or a prefill pool and a decode pool.
using Layout = std::vector<Pool>;

Role role_of(const Layout& layout, std::size_t pool);
/// The key under `pools`; empty for a whole deployment.
std::string_view pool_key(Role role);

/// Such as `data 8 expert 8`.
std::string describe_parallel(const Pool& pool);
/// With its draft too.
std::string describe_variant(const Pool& pool);
/// Such as `3 x tensor 4, batch 256, 8192 tokens`.
std::string describe(const Layout& layout);

/// The deployment's map without `pools`, as it holds for that role. Without pools it speculates as the decode
/// pool did.
Node keys_of(Node deployment, Role role);
/// The deployment's map with the layout in place of its own; all its other keys stay.
Node laid_out(Node deployment, const Layout& layout);

}  // namespace racksim::layouts
