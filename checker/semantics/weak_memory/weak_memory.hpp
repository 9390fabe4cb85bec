#pragma once

// Total and partial store order: each thread's writes wait in a buffer. docs/internals/memory.md has the
// reasons for what the reductions do.

#include <optional>
#include <string_view>

#include "checker/machine/system.hpp"

namespace heddle::weak_memory {

/// It must be the first feature, since an instruction waits for the buffer before any other sees it.
void add(const ir::Program& program, FeatureSet& features);

/// Throws `InputError` under a weak memory. `subject` is what has no meaning there.
void refuse(const ir::Program& program, std::string_view subject);

/// The first write in the text that has found its buffer full in any step of the system.
[[nodiscard]] std::optional<Place> overflowing_write(const System& system);
/// What to say of a search in which there was one.
[[nodiscard]] std::optional<Stopped> overflow_of(const System& system);

}  // namespace heddle::weak_memory
