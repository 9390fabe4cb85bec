#pragma once

#include <string>
#include <vector>

#include "checker/report/report.hpp"
#include "checker/tools/cli/command.hpp"

namespace heddle::cli {

/// Where the words of a command go.
struct Terminal {
  bool colours_output = false;
  bool colours_errors = false;
  bool shows_progress = false;
};

struct Answer {
  Report report;
  bool wants_json = false;
};

/// Runs one command line, given without the program's name. Bad usage and bad input are reports too.
/// The report is for printing: see report/printing.hpp. A `supply` stands in for the file of the model.
[[nodiscard]] Answer answer_to(const std::vector<std::string>& arguments, const Terminal& terminal,
                               Supply supply = {});

/// The same, with the report's text and JSON spelt out.
[[nodiscard]] Answer execute(const std::vector<std::string>& arguments, const Terminal& terminal = {});

/// Runs a command line on the model that `supply` gives, whatever its operand. It lets exceptions through.
[[nodiscard]] Report execute_on(Supply supply, const std::vector<std::string>& arguments);

}  // namespace heddle::cli
