#pragma once

#include <functional>
#include <istream>
#include <string_view>

namespace heddle::lsp {

using Send = std::function<void(std::string_view)>;

/// Serves an editor, and says whether that asked for `shutdown` before it left. Throws `InputError` if its
/// input cannot be cut into messages.
[[nodiscard]] bool serve(std::istream& input, const Send& send);

}  // namespace heddle::lsp
