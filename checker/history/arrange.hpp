#pragma once

#include "checker/history/timetable.hpp"

namespace heddle::history {

/// A legal order for a timetable that has no conflict.
[[nodiscard]] Witness arrange(Type type, const Timetable& table, Operations operations);

}  // namespace heddle::history
