#include "checker/platform/memory.hpp"
#include "checker/report/reports.hpp"
#include "checker/result/wording.hpp"
#include "frontend/driver/compile.hpp"

namespace heddle {

Circumstances circumstances_of(const Job& job, std::string file, Presentation presentation) {
  return {presentation, std::move(file), job.limits(), job.elapsed(), peak_resident_memory()};
}

Circumstances circumstances_of(const Job& job, const Model& model, Presentation presentation) {
  Circumstances run = circumstances_of(job, model.source().name(), presentation);
  run.settings = model.settings();
  run.flags = model.compile_options().options;
  run.defines = model.compile_options().defines;
  run.form = model.form();
  if (!model.program().semantics.report_races) run.unchecked.emplace_back("races");
  for (const std::string& define : run.defines) {
    for (const ir::Constant& constant : model.program().constants) {
      if (constant.name == split_list(define, '=').front())
        run.remarks[constant.place.line] += "  // ran with -D " + define;
    }
  }
  return run;
}

}  // namespace heddle
