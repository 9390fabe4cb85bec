#include <fmt/format.h>

#include "checker/tools/cli/command.hpp"

namespace heddle::cli {
namespace {

Flags history_flags(Request& request) {
  history::ReadOptions& reading = request.history.reading;
  return Flags{
             choice_flag<history::Type>("--type", "The kind of object that was recorded (required)",
                                        history::type_names, request.history_type),
             choice_flag<history::Format>("--format", "The format (default: judged by the first characters)",
                                          history::format_names, reading.format),
             choice_flag<history::Keyed>("--keyed", "Whether each value is [key value] (default: auto)",
                                         history::keyed_names, reading.keyed),
             text_flag("--initial", "VALUE", "What a register, a kv's string or a counter starts with",
                       reading.initial),
             switch_flag("--witness", "Print a legal order for an accepted history",
                         request.history.witness)} +
         job_flags(request);
}

Report run_history(Call& call) {
  const Request& request = call.request;
  if (!request.history_type)
    throw InputError(fmt::format("`--type` is needed: one of {}", fmt::join(history::type_names, ", ")));
  history::Request wanted = request.history;
  wanted.reading.type = *request.history_type;
  const std::vector<HistoryResult> results = check_histories(call.job, request.operands, wanted);
  return report_of(results, circumstances_of(call.job, "", call.presentation()), request.wants_json);
}

}  // namespace

Command history_command() {
  return {.name = "history",
          .summary = "Decide whether recorded histories are linearizable; - is standard input",
          .example = "heddle history run.jsonl --type queue",
          .operand = "FILE...",
          .flags = history_flags,
          .run = run_history};
}

}  // namespace heddle::cli
