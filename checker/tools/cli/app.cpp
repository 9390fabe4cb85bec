#include "checker/tools/cli/app.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <new>

#include "checker/report/printing.hpp"
#include "checker/tools/cli/command.hpp"
#include "checker/tools/cli/html_flag.hpp"
#include "checker/tools/cli/job.hpp"
#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"

namespace heddle::cli {
namespace {

std::vector<Command> all_commands() {
  return {with_html(check_command()),
          with_html(outcomes_command()),
          with_html(traces_command()),
          with_html(granularity_command()),
          with_html(serial_command()),
          with_html(abstract_command()),
          with_html(isolation_command()),
          with_html(history_command()),
          with_html(fix_command()),
          with_html(replay_command()),
          with_html(step_command()),
          graph_command(),
          test_command(),
          grade_command(),
          ir_command()};
}

void declare(CLI::App& app, const Command& command, Call& call) {
  const bool takes_several = command.operand.ends_with("...");
  const std::string operand = command.operand.substr(0, command.operand.find('.'));
  app.add_option(operand, call.operands)
      ->required()
      ->expected(1, takes_several ? -1 : 1)
      ->allow_extra_args(takes_several)
      ->type_name("");
  if (command.second_operand.ends_with("...")) {
    const auto keep = [&call](const std::vector<std::string>& values) {
      call.operands.insert(call.operands.end(), values.begin(), values.end());
    };
    const std::string name = command.second_operand.substr(0, command.second_operand.find('.'));
    app.add_option_function<std::vector<std::string>>(name, keep)->required()->type_name("");
  } else if (!command.second_operand.empty()) {
    const auto keep = [&call](const std::string& value) { call.operands.push_back(value); };
    app.add_option_function<std::string>(command.second_operand, keep)->required()->type_name("");
  }
  for (const Flag& flag : command.flags + Flags{{"--json", "", "Print one JSON object in place of text"}}) {
    if (flag.value.empty() && flag.choices.empty()) {
      app.add_flag_callback(
          flag.name, [&call, name = flag.name] { call.flags[name].emplace_back(); }, flag.help);
      continue;
    }
    const auto keep = [&call, name = flag.name](const std::string& value) {
      call.flags[name].push_back(value);
    };
    CLI::Option* const option = app.add_option(flag.name, flag.help);
    option->take_all()
        ->each(keep)
        ->type_name(flag.value)
        ->option_text(flag.choices.empty() ? flag.value : fmt::to_string(fmt::join(flag.choices, "|")));
    // Models write `priority_queue` for what is `priority-queue` here.
    const auto with_dashes = [](std::string word) {
      std::ranges::replace(word, '_', '-');
      return word;
    };
    if (!flag.choices.empty()) option->transform(CLI::IsMember(flag.choices, with_dashes));
  }
  app.footer("Example:\n  " + command.example);
}

Report error_report(const std::vector<Diagnostic>& diagnostics, const Source* source, bool colour) {
  Report report{.verdict = Verdict::Error};
  Json errors = Json::array();
  for (const Diagnostic& diagnostic : diagnostics) {
    const bool has_place = source != nullptr && diagnostic.place.line != 0;
    report.text += has_place ? render(diagnostic, *source, colour)
                             : fmt::format("heddle: error: {}\n", printable(diagnostic.message));
    Json& error = errors.emplace_back(Json{{"message", diagnostic.message}});
    if (diagnostic.place.line != 0)
      error.update({{"line", diagnostic.place.line}, {"column", diagnostic.place.column}});
  }
  report.json = {{"verdict", name(Verdict::Error)}};
  report.json.update(errors.front());
  if (source != nullptr) report.json["model"] = source->name();
  report.json["errors"] = std::move(errors);
  return report;
}

Report plain_text(const std::string& text) {
  return {Verdict::Verified, text, {{"verdict", unchecked_verdict}, {"text", text}}};
}

Report parse_and_run(const std::vector<std::string>& arguments, Call& call) {
  CLI::App app(
      "heddle explores every interleaving of a model, and proves it right or shows how it goes wrong.",
      "heddle");
  app.set_version_flag("--version", "heddle " HEDDLE_VERSION);
  app.footer(
      "Example:\n  heddle check models/peterson.hed\n\nExit codes: 0 verified, 1 violated, 2 bad usage or "
      "input, 3 incomplete.");
  app.require_subcommand(1);
  app.get_formatter()->column_width(40);
  const std::vector<Command> commands = all_commands();
  std::vector<std::string> names;
  for (const Command& command : commands) {
    CLI::App* const subcommand = app.add_subcommand(command.name, command.summary);
    if (std::ranges::find(arguments, command.name) != arguments.end()) declare(*subcommand, command, call);
    names.push_back(command.name);
  }
  if (arguments.empty()) throw InputError("no command is given; try `heddle --help`");
  const auto command = std::ranges::find(commands, arguments.front(), &Command::name);
  if (command == commands.end() && !arguments.front().starts_with('-')) {
    const std::string hint = arguments.front().ends_with(".hed") ? "; did you mean `heddle check`?"
                                                                 : did_you_mean(arguments.front(), names);
    throw InputError(fmt::format("unknown command `{}`{}", arguments.front(),
                                 hint.empty() ? "; try `heddle --help`" : hint));
  }
  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForVersion& version) {
    return plain_text(fmt::format("{}\n", version.what()));
  } catch (const CLI::Success&) {
    return plain_text(app.help());
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; try `heddle {}--help`", error.what(),
                                 command == commands.end() ? "" : command->name + " "));
  }
  if (command == commands.end()) throw InputError("the command must come first; try `heddle --help`");
  const Limits limits = limits_of(Settings(call));
  if (!command->limits_each_part) call.budget->set(limits);
  try {
    return run_with_page(*command, call);
  } catch (const Stopped& stopped) {
    return report_of(Result{.stopped = stopped},
                     {.file = call.operands.front(),
                      .limits = command->limits_each_part ? limits : call.budget->limits(),
                      .seconds = call.budget->elapsed(),
                      .peak_memory = peak_resident_memory(),
                      .style = call.style});
  }
}

}  // namespace

Report execute_on(Supply supply, const std::vector<std::string>& arguments) {
  Call call{.supply = std::move(supply)};
  return parse_and_run(arguments, call);
}

Answer execute(const std::vector<std::string>& arguments, const Terminal& terminal) {
  Answer answer = answer_to(arguments, terminal);
  answer.report = spelt_out(std::move(answer.report));
  return answer;
}

Answer answer_to(const std::vector<std::string>& arguments, const Terminal& terminal, Supply supply) {
  // Bad usage gets JSON too, so this cannot wait for the parser.
  const bool wants_json = std::ranges::find(arguments, "--json") != arguments.end();
  Call call{.style = {terminal.colours_output},
            .shows_progress = terminal.shows_progress,
            .supply = std::move(supply)};
  try {
    return {parse_and_run(arguments, call), wants_json};
  } catch (const InputError& error) {
    return {error_report(error.diagnostics(), call.source.get(), terminal.colours_errors), wants_json};
  } catch (const std::bad_alloc&) {
    const std::string message = "memory ran out";
    const std::string text =
        fmt::format("{}  {}; nothing is proved\n", call.style.banner(Verdict::Incomplete), message);
    return {{Verdict::Incomplete, text, {{"verdict", name(Verdict::Incomplete)}, {"message", message}}},
            wants_json};
  } catch (const std::exception& error) {
    Report report = error_report(
        {{{}, fmt::format("{}; this is a fault in heddle, not in the input", error.what())}}, nullptr, false);
    report.json["internal"] = true;
    return {std::move(report), wants_json};
  }
}

}  // namespace heddle::cli
