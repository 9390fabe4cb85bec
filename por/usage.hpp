#pragma once

#include "frontend/ir/instruction.hpp"

namespace heddle::por {

/// Who does something to a location: nobody, one thread (named by its role), or several.
class Users {
 public:
  void add(ir::Index role, bool is_many) { role_ = is_many || !at_most(role) ? several : role; }
  [[nodiscard]] bool at_most(ir::Index role) const { return role_ == nobody || role_ == role; }
  [[nodiscard]] bool none() const { return role_ == nobody; }
  [[nodiscard]] bool many() const { return role_ == several; }
  /// Only if it is neither `none` nor `many`.
  [[nodiscard]] ir::Index role() const { return role_; }

 private:
  static constexpr ir::Index nobody = ir::no_index;
  static constexpr ir::Index several = ir::no_index - 1;

  ir::Index role_ = nobody;
};

/// What the text says of one location class. What `init` does is not counted as use.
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
