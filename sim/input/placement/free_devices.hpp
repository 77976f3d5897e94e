// The devices that are still free, and first fit among their enclosures.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "sim/input/placement/enclosures.hpp"

namespace racksim::placement {

/// Consecutive devices of a replica, which are yet to be chosen.
struct Piece {
  std::span<NodeId> devices;
  std::span<const std::size_t> groups;  ///< The widths of what is best kept whole, the widest first.
  std::size_t offset = 0;               ///< Within the replica.
  double from = 0;                      ///< How far through the free devices to start looking, from 0 to 1.

  /// Takes off its first devices, at most so many, cutting between the widest groups that allow it.
  Piece cut(std::size_t most);
};

class FreeDevices {
 public:
  FreeDevices(std::span<const NodeId> devices, const Enclosures& enclosures);

  /// Puts the piece in the first of the smallest enclosures that have room, and cuts it only where none has.
  /// There must be enough devices.
  void give(const Piece& piece) { give_within(0, 0, piece); }

 private:
  /// An enclosure, as a range of `devices_`.
  struct Room {
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t free = 0;
  };
  struct Level {
    std::vector<Room> rooms;
    std::vector<std::size_t> room_of;  ///< For each of `devices_`.
    /// By width: no earlier room has so many free. It keeps filling a large system from taking quadratic
    /// time.
    std::map<std::size_t, std::size_t> first_open;
  };

  void give_within(std::size_t level, std::size_t index, Piece piece);
  std::optional<std::size_t> find(std::size_t level, const Room& within, const Piece& piece);
  [[nodiscard]] std::size_t most_free(std::size_t level, const Room& within) const;

  std::vector<NodeId> devices_;
  std::vector<Level> levels_;
};

}  // namespace racksim::placement
