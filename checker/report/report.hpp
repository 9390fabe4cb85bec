#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "checker/report/page.hpp"
#include "checker/report/style.hpp"
#include "checker/result/verdict.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle {

using Json = nlohmann::ordered_json;

/// The verdict of a command that runs one schedule or prints something, and so proves nothing.
inline constexpr const char* unchecked_verdict = "unchecked";

/// What a command has found, as far as an `expect` line can ask.
struct Summary {
  Verdict verdict = Verdict::Verified;
  bool is_unchecked = false;  ///< It met no violation and proved nothing. Its exit code is 0.
  bool is_internal = false;   ///< The error is a fault in heddle.
  std::optional<Kind> kind;
  std::string message;
  std::optional<Outcomes> outcomes;
  Json list;  ///< Of traces or of repairs; null if there is none.
  bool is_list_cut = false;

  [[nodiscard]] std::string verdict_name() const {
    return std::string(is_unchecked ? unchecked_verdict : name(verdict));
  }
};

/// What a command has to say, for people and for scripts.
struct Report : Summary {
  std::string text;
  Json json;
  Page page;
  bool is_refusal = false;  ///< The text belongs on standard error, as that of an error does.
  bool is_told = false;     ///< The command has printed all that it has to say.

  // A table of outcomes may have millions of rows, so it is formatted only as it is printed.
  std::vector<std::pair<std::size_t, Outcomes>> text_tables;  ///< Each with its offset in the text.
  std::vector<Outcomes> json_tables;

  /// Adds the line that gives the verdict, or another `banner`, and makes it the page's headline too.
  void add_headline(const std::string& headline, Style style, const std::string& banner = {});
  void add_note(const std::string& note);
  void add_table(const Outcomes& table) { text_tables.emplace_back(text.size(), table); }
  /// What stands for a table in the JSON: a binary value, whose subtype is the table's number.
  [[nodiscard]] Json json_table(const Outcomes& table);
};

/// Of a command that only prints `text`, which its JSON has as `field`.
[[nodiscard]] Report listing_report(const char* field, const std::string& text);
/// Of a command that has no result to show. The text adds `remark` to the message.
[[nodiscard]] Report incomplete_report(const std::string& message, Style style, std::string_view remark = {});
/// Of bad input, of a lack of memory, or else of a bug. `source` is the text that places refer to, or null.
[[nodiscard]] Report report_of(const std::exception& error, const Source* source, Style style,
                               bool colours_errors);
/// The message for an exception that no input should cause.
[[nodiscard]] std::string internal_error_text(const std::exception& error);

}  // namespace heddle
