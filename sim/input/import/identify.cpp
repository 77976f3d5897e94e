#include "sim/input/import/identify.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "sim/core/text.hpp"

namespace racksim::importing {
namespace {

struct Signature {
  std::string_view device;
  std::string_view architecture;
  int compute_units;
  std::string_view pci_id;  ///< Empty unless it tells the device from its relatives.
};

constexpr std::array signatures{Signature{"mi60", "gfx906", 64, ""},
                                Signature{"mi250-gcd", "gfx90a", 104, "0x740c"},
                                Signature{"mi250x-gcd", "gfx90a", 110, "0x7408"},
                                Signature{"mi300x", "gfx942", 304, "0x74a1"},
                                Signature{"mi325x", "gfx942", 304, "0x74a5"},
                                Signature{"mi350x", "gfx950", 256, "0x75a0"},
                                Signature{"mi355x", "gfx950", 256, "0x75a3"},
                                Signature{"mi455x", "gfx1250", 256, ""},
                                Signature{"h100", "sm90", 0, "0x2330"},
                                Signature{"h200", "sm90", 0, "0x2335"},
                                Signature{"b200", "sm100", 0, "0x2901"},
                                Signature{"gb200", "sm100", 0, "0x2941"},
                                Signature{"b300", "sm103", 0, "0x3182"},
                                Signature{"gb300", "sm103", 0, "0x31c2"}};

struct Match {
  std::vector<std::string> devices;
  bool certain = false;
};

Match match(const DeviceClue& clue) {
  Match found;
  for (const Signature& known : signatures) {
    const bool alike = clue.architecture == known.architecture && clue.compute_units == known.compute_units;
    if (!clue.pci_id.empty() && clue.pci_id == known.pci_id && (alike || clue.architecture.empty()))
      return {{std::string{known.device}}, true};
    if (alike) found.devices.emplace_back(known.device);
  }
  return found;
}

std::string describe(const DeviceClue& clue) {
  std::vector<std::string> parts;
  if (!clue.architecture.empty()) parts.push_back(clue.architecture);
  if (clue.compute_units > 0) parts.push_back(fmt::format("{} compute units", clue.compute_units));
  if (!clue.pci_id.empty()) parts.push_back("PCI device " + clue.pci_id);
  return join(parts);
}

}  // namespace

Identity identify_device(const Survey& survey, const std::optional<std::string>& chosen) {
  std::vector<std::string> kinds;
  Match found;
  for (const DeviceClue& clue : survey.clues) {
    if (clue == DeviceClue{}) continue;
    kinds.push_back(describe(clue));
    found = match(clue);
  }
  const std::string shown = join(kinds, "; ");
  if (chosen) {
    const bool fits = kinds.empty() || (kinds.size() == 1 && std::ranges::count(found.devices, *chosen) > 0);
    return {*chosen,
            fits ? ""
                 : fmt::format("every accelerator is taken as {}, though the file shows {}", *chosen, shown)};
  }
  const auto refusal = [&](std::string_view problem) {
    return InputError{
        {survey.file}, "{}; add --device NAME, with a name from `racksim catalog devices`", problem};
  };
  if (kinds.empty()) throw refusal("does not say which accelerator this is");
  if (kinds.size() > 1) throw refusal(fmt::format("has accelerators of several kinds ({})", shown));
  if (found.devices.empty())
    throw refusal(fmt::format("its accelerator ({}) is none that racksim knows", shown));
  if (found.devices.size() > 1)
    throw refusal(fmt::format("its accelerator ({}) could be {}", shown, join(found.devices, " or ")));
  const std::string& device = found.devices.front();
  return {
      device,
      found.certain
          ? ""
          : fmt::format("assuming {}, the only device in the catalog that fits {}; --device chooses another",
                        device, shown)};
}

}  // namespace racksim::importing
