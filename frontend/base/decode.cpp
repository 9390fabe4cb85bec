#include "frontend/base/decode.hpp"

#include <fmt/core.h>
#include <utf8.h>

#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle {

std::string decode_text(std::string_view bytes, std::string_view name) {
  if (bytes.find('\0') != std::string_view::npos) {
    throw InputError(
        fmt::format("{} is in UTF-16, or is not text (it has a null byte); save it as UTF-8, or unpack it if "
                    "it is compressed",
                    printable(name)));
  }
  if (utf8::starts_with_bom(bytes)) bytes.remove_prefix(std::size(utf8::bom));
  return utf8::replace_invalid(bytes);
}

}  // namespace heddle
