#pragma once

#include "frontend/base/id.hpp"
#include "frontend/ir/instruction.hpp"

namespace heddle::por {

/// The position of a role among `Roles::all`.
using RoleId = Id<struct RoleKind>;

/// Who does something to a location: nobody, one thread (named by its role), or several.
class Users {
 public:
  void add(RoleId role, bool is_many) { role_ = is_many || !at_most(role) ? several : role; }
  [[nodiscard]] bool at_most(RoleId role) const { return role_ == nobody || role_ == role; }
  [[nodiscard]] bool none() const { return role_ == nobody; }
  [[nodiscard]] bool many() const { return role_ == several; }
  /// Only if it is neither `none` nor `many`.
  [[nodiscard]] RoleId role() const { return role_; }

 private:
  static constexpr RoleId nobody{ir::no_index};
  static constexpr RoleId several{ir::no_index - 1};

  RoleId role_ = nobody;
};

/// What static analysis knows of one location class. What `init` does is not counted as use.
struct Usage {
  Users users;
  Users writers;
  bool set_by_init = false;
  bool visible = false;        ///< A property may read it in any state.
  bool read_at_end = false;    ///< A `final` property or the outcomes may read it.
  bool exposed = false;        ///< A lock or semaphore whose state can be seen without waiting for it.
  bool transactional = false;  ///< A transaction may touch it.
};

}  // namespace heddle::por
