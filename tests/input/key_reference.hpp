#pragma once

#include <string>

namespace racksim::testing {

/// The page docs/keys.md: every declared key, with its type, default and meaning.
std::string key_reference();

}  // namespace racksim::testing
