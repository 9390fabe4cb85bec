#pragma once

#include "checker/analysis/safety/check.hpp"
#include "checker/result/trace_result.hpp"

namespace heddle::traces {

/// Throws `InputError` if the program has no traces under these options. The next two call it.
void check_traceable(const ir::Program& program, const TraceOptions& options);

/// A race is the violation if a trace aborts; else a fault, a deadlock or, unless the program is open, a
/// false invariant or `final` property. Other properties and leaks play no part.
[[nodiscard]] TracesResult list_traces(const Inquiry& inquiry, const TraceOptions& options);

/// Whether two programs have the same traces. The inquiries share their watch.
[[nodiscard]] EqualityResult compare_traces(const Inquiry& first, const Inquiry& second,
                                            const TraceOptions& options);

}  // namespace heddle::traces
