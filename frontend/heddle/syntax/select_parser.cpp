// The part of `StatementParser` for `select`.

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "frontend/heddle/syntax/statement_parser.hpp"

namespace heddle::syntax {

Select::Case StatementParser::select_case() {
  using enum Select::Case::Kind;
  Select::Case result{.place = in_->peek().place};
  const auto operation = [&](std::string_view word) {
    return in_->at("(", 1) && in_->accept(word) && in_->accept("(");
  };
  if (in_->take().text == "default") {
    result.kind = Default;
  } else if (at_declaration() && !in_->at("(", 2)) {
    result.kind = Receive;
    result.message = parameter();
    in_->expect("=");
    if (!operation("receive")) in_->fail_expecting("`receive(channel)`");
  } else if (in_->at_name() && in_->at("=", 1)) {
    in_->fail(in_->peek().place, fmt::format("a case declares its message, as in `case int {} = receive(c):`",
                                             in_->peek().text));
  } else if (in_->accept("timeout")) {
    result.kind = Timeout;
  } else if (!in_->at("when")) {
    result.kind = operation("send")      ? Send
                  : operation("receive") ? Receive
                  : operation("closed")  ? Closed
                                         : When;
    if (result.kind == When) in_->fail_expecting("`send`, `receive`, `closed`, `when` or `timeout`");
  }
  if (result.kind < When) {
    result.channel = expressions_->expression();
    if (result.kind == Send) {
      in_->expect(",");
      result.value = expressions_->expression();
    }
    in_->expect(")");
  }
  if (in_->accept("when")) result.guard = expressions_->parenthesised();
  result.place = in_->since(result.place);
  in_->expect(":");
  result.body = make(in_->previous().place, Block{});
  return result;
}

Select StatementParser::select() {
  Select node{.header = in_->take().place};
  const auto is_fallback = [](const Select::Case& each) { return each.kind >= Select::Case::Kind::Timeout; };
  bool has_begun = false;
  const bool is_whole = in_->braces([&] {
    if (at_case_label()) {
      has_begun = true;
      Select::Case next = select_case();
      if (is_fallback(next) && std::ranges::any_of(node.cases, is_fallback))
        in_->report(next.place, "this `select` has a `default` or a `timeout` already");
      node.cases.push_back(std::move(next));
    } else if (!in_->accept(";")) {
      if (!has_begun) in_->fail_expecting("`case` or `default`");
      if (node.cases.empty()) {
        statement();
      } else {
        add_to_case(*node.cases.back().body);
      }
    }
  });
  if (is_whole && node.cases.empty())
    in_->report(node.header, "a `select` needs a case; to block for ever, write `await(false);`");
  for (const Select::Case& each : node.cases) std::get<Block>(each.body->node).is_whole = is_whole;
  return node;
}

}  // namespace heddle::syntax
