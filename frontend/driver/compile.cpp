#include "frontend/driver/compile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>

#include "frontend/heddle/compile/heddle_frontend.hpp"
#include "frontend/passes/passes.hpp"
#include "frontend/promela/promela_frontend.hpp"

namespace heddle {

namespace {

const compiler::HeddleFrontend own_frontend;
const promela::PromelaFrontend promela_frontend;

bool is_name_of_promela(const std::filesystem::path& path) {
  constexpr std::array endings{".pml", ".pm", ".pr", ".prom", ".promela", ".spin"};
  return std::ranges::count(endings, boost::to_lower_copy(path.extension().string())) != 0;
}

}  // namespace

bool is_name_of_model(const std::filesystem::path& path) {
  return path.extension() == ".hed" || is_name_of_promela(path);
}

const Frontend& frontend_for(const Source& source, const CompileOptions& options) {
  const auto given = options.options.find("language");
  if (given != options.options.end() ? given->second == "promela" : is_name_of_promela(source.name()))
    return promela_frontend;
  return own_frontend;
}

bool is_in_own_language(const Source& source, const CompileOptions& options) {
  return &frontend_for(source, options) == &own_frontend;
}

void require_own_language(const Source& source, const CompileOptions& options, std::string_view subject) {
  if (is_in_own_language(source, options)) return;
  throw InputError(fmt::format("{} needs a model in heddle's own language, not in {}", subject,
                               frontend_for(source, options).name()));
}

ir::Program compile(const Source& source, const CompileOptions& options) {
  ir::Program program = frontend_for(source, options).compile(source, options);

  passes::prepare(program);
  return program;
}

}  // namespace heddle
