#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "checker/result/result.hpp"
#include "checker/result/scene.hpp"

namespace heddle {

inline constexpr std::size_t most_rows_on_page = 1000;

/// By line of the source: how what ran differs from what is written there.
using Remarks = std::map<std::uint32_t, std::string>;

/// An execution that the reader of a page can step through.
struct Exhibit {
  std::string title;
  Violation violation;  ///< Without a subject it is only a story.
  Film film;            ///< Made only when a page is wanted.
  std::string form;     ///< That every transaction was given; empty if they ran as written.
};

/// A part of a page that stands still.
struct Panel {
  std::string title;
  std::vector<std::vector<std::string>> table;  ///< Its head first.
  std::vector<std::string> list;
  std::vector<std::string> code;
  std::vector<std::string> diff;  ///< Each line starts with `+`, `-` or a space.
  std::vector<Bar> timeline;
};

/// What `--html` shows of a report, beside its text.
struct Page {
  std::string banner;  ///< Such as `VERIFIED`. If it is empty, the page shows the verdict.
  std::string headline;
  std::vector<std::string> settings;  ///< The flags of the run.
  std::vector<Panel> panels;
  std::vector<Exhibit> exhibits;
  Remarks remarks;
};

}  // namespace heddle
