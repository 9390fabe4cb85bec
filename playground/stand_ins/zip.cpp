// Stands in for checker/tools/grader/zip.cpp, which needs libzip.

#include "checker/tools/grader/zip.hpp"

#include "frontend/base/diagnostic.hpp"

namespace heddle::grader {

std::vector<Listed> members_of_zip(const std::filesystem::path& /*file*/, std::size_t /*most*/) {
  throw InputError("the WebAssembly build does not read zip files");
}

}  // namespace heddle::grader
