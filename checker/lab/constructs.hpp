#pragma once

#include <array>
#include <string_view>

namespace heddle::lab {

/// What a `// forbid:` line may name.
inline constexpr auto constructs = std::to_array<std::string_view>(
    {"atomic", "await", "cas", "choose", "condition", "exchange", "fetch_add", "globals", "mutex", "new",
     "semaphore", "synchronized", "transaction", "trylock", "volatile", "when"});

}  // namespace heddle::lab
