// Which catalog device a topology file describes.
#pragma once

#include <optional>
#include <string>

#include "sim/input/import/survey.hpp"

namespace racksim::importing {

struct Identity {
  std::string device;
  std::string doubt;  ///< What was assumed or overruled; empty if the file or the user leaves none.
};

/// The user's choice, or else the one device that fits the file. Several or none is an error.
Identity identify_device(const Survey& survey, const std::optional<std::string>& chosen);

}  // namespace racksim::importing
