#pragma once

#include <string_view>

/// The files of checker/report/page, which the build embeds.
namespace heddle::page_files {

extern const std::string_view html;
extern const std::string_view style;
extern const std::string_view script;

}  // namespace heddle::page_files
