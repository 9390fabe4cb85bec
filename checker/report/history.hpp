#pragma once

#include <ostream>
#include <span>

#include "checker/result/history_result.hpp"

namespace heddle {

/// The report on one file. That of an error is one line, like a compiler's.
void print_history(std::ostream& out, const HistoryResult& result);
/// How many of several files had each verdict.
void print_history_totals(std::ostream& out, std::span<const HistoryResult> results);

/// One object: that of the only file, or the worst verdict and a list `files`.
void print_histories_json(std::ostream& out, std::span<const HistoryResult> results);

}  // namespace heddle
