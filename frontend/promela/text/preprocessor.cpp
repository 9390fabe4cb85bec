// Runs Boost.Wave. Its headers are slow to compile, so nothing else belongs here.

// Wave asserts that an ill-formed directive is not in a block that is left out, and then rightly throws
// anyway.
#define BOOST_DISABLE_ASSERTS

#include "frontend/promela/text/preprocessor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/wave.hpp>
#include <boost/wave/cpplexer/cpp_lex_iterator.hpp>
#include <boost/wave/cpplexer/cpp_lex_token.hpp>
#include <cctype>
#include <filesystem>
#include <set>

#include "frontend/base/diagnostic.hpp"
#include "frontend/base/text.hpp"
#include "frontend/promela/limits.hpp"
#include "frontend/promela/text/origins.hpp"

namespace heddle::promela {
namespace {

namespace wave = boost::wave;
using WaveToken = wave::cpplexer::lex_token<>;

/// Wave would make any other name absolute.
constexpr const char* name_of_main_file = "<stdin>";

template <class Text>
std::string plain(const Text& text) {
  return {text.c_str(), text.size()};
}

std::string leading_name(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return {text.begin(),
          std::ranges::find_if(text, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; })};
}

/// Wave would take `#elsewhere` for an `#else`.
bool seems_conditional(const std::string& word) {
  const std::set<std::string> directives{"if", "ifdef", "ifndef", "elif", "else", "endif"};
  return !directives.contains(word) &&
         std::ranges::any_of(directives, [&](const std::string& each) { return word.starts_with(each); });
}

/// Like gcc, and unlike Wave, it lets words follow `#else` and `#endif`. Spaces take their place.
std::string text_for_wave(const Source& source) {
  std::string text = source.text() + "\n";
  for (std::size_t line = 0; line < text.size(); line = text.find('\n', line) + 1) {
    const std::size_t hash = text.find_first_not_of(" \t", line);
    if (text[hash] != '#') continue;
    const std::string directive = leading_name(std::string_view(text).substr(hash + 1));
    if (seems_conditional(directive)) text[text.find(directive, hash)] = '_';
    if (directive != "else" && directive != "endif") continue;
    const std::size_t rest = text.find(directive, hash) + directive.size();
    const std::size_t length = text.find_first_of("/\\\r\n", rest) - rest;
    // A comment may end on this line.
    if (text[rest + length] != '/' || text[rest + length - 1] != '*') text.replace(rest, length, length, ' ');
  }
  return text;
}

/// Finds files, keeps to the limits, and notes where each token comes from.
class Expansion {
 public:
  Expansion(const Source& source, const CompileOptions& options, const FindFile& find_file)
      : origins(source), options_(options), find_file_(find_file), open_files_{source.name()} {
    origins.add(name_of_main_file, source);
  }

  Place place_of(const WaveToken& token) {
    const auto& at = token.get_position();
    return origins.place_of(plain(at.get_file()), at.get_line(), at.get_column(), plain(token.get_value()));
  }

  void begin_directive(const WaveToken& token) {
    directive_ = place_of(token);
    is_fresh_ = true;

    in_condition_ = token == wave::T_PP_IF || token == wave::T_PP_ELIF;
    if (!in_condition_) return;
    const std::string_view rest = origins.text_from(directive_);
    std::size_t end = rest.find('\n');
    while (end != std::string_view::npos && end > 0 && rest[end - 1] == '\\') end = rest.find('\n', end + 1);
    condition_tokens_ = 0;
    count_in_condition(static_cast<std::size_t>(
        std::ranges::count_if(rest.substr(0, end), [](unsigned char c) { return std::ispunct(c) != 0; })));
  }
  void end_condition() {
    in_condition_ = false;
    is_fresh_ = true;
  }
  /// The name after the directive that has just begun.
  [[nodiscard]] std::string operand() const {
    return leading_name(origins.text_from(directive_).substr(directive_.end - directive_.begin));
  }
  [[noreturn]] void refuse_directive(const std::string& message) const {
    throw InputError(directive_, message);
  }

  std::string locate(const std::string& wanted, bool is_system) {
    std::vector<std::string> folders;
    if (const auto given = options_.options.find("include"); given != options_.options.end())
      boost::split(folders, given->second, [](char c) { return c == ':'; });
    if (!is_system) folders.insert(folders.begin(), std::filesystem::path(open_files_.back()).parent_path());
    for (const std::string& folder : folders) {
      const Source* file = nullptr;
      try {
        file = find_file_((std::filesystem::path(folder) / wanted).lexically_normal());
      } catch (const InputError& error) {
        refuse_directive(error.what());
      }
      if (file == nullptr) continue;
      included_bytes_ += file->text().size();
      if (open_files_.size() > limits::include_depth)
        refuse_directive(fmt::format("files include each other more than {} deep", limits::include_depth));
      if (++inclusions_ > limits::inclusions || included_bytes_ > limits::included_bytes) {
        refuse_directive(fmt::format("too much is included: the limit is {} files or {} MiB",
                                     limits::inclusions, limits::included_bytes >> 20U));
      }
      origins.add(file->name(), *file);
      next_text = text_for_wave(*file);
      open_files_.push_back(file->name());
      return file->name();
    }
    refuse_directive(fmt::format("cannot find `{}` to include; `-I DIR` adds a folder to look in", wanted));
  }
  void leave_file() { open_files_.pop_back(); }

  template <class Tokens>
  void define(const Tokens& body) {
    for (const WaveToken& token : body) in_definitions_.insert(place_of(token).begin);
  }

  /// The macro makes up to `copies` of each argument. Those are counted before they are made.
  void begin_macro(const WaveToken& name, bool has_arguments, std::size_t argument_tokens,
                   std::size_t copies) {
    if (const Place place = place_of(name); is_fresh_ && is_written_out(place)) {
      use_ = has_arguments ? origins.with_arguments(place) : place;
      is_fresh_ = false;
      copies_.clear();
    }
    copies_.push_back(copies);
    if (copies_.size() > limits::macro_depth)
      throw InputError(use_, fmt::format("macros are nested more than {} deep", limits::macro_depth));
    count(1 + argument_tokens * copies);
  }
  void end_arguments(std::size_t tokens) {
    if (!copies_.empty()) copies_.back() = 1;
    count(tokens);
    count_in_condition(tokens);
  }
  void end_macro(std::size_t tokens) {
    if (!copies_.empty()) copies_.pop_back();
    count(copies_.empty() ? 0 : tokens * copies_.back());
  }
  void count(std::size_t tokens) {
    macro_tokens_ += tokens;
    if (macro_tokens_ > limits::macro_tokens)
      throw InputError(use_, fmt::format("macros expand to more than {} tokens", limits::macro_tokens));
  }
  void count_in_condition(std::size_t tokens) {
    condition_tokens_ += tokens;
    if (in_condition_ && condition_tokens_ > limits::condition_tokens)
      refuse_directive(fmt::format("this condition has more than {} tokens", limits::condition_tokens));
  }

  // C and Promela cut a text into different tokens, so those that were written side by side are joined again.
  void take(const WaveToken& token) {
    is_fresh_ = true;
    in_condition_ = false;
    if (token == wave::T_NEWLINE || token == wave::T_CPPCOMMENT || token == wave::T_GENERATEDNEWLINE) {
      result.text += '\n';
    } else if (token == wave::T_CCOMMENT) {
      result.text += plain(token.get_value()).find('\n') == std::string::npos ? ' ' : '\n';
    } else if (token == wave::T_SPACE || token == wave::T_SPACE2 || token == wave::T_CONTLINE ||
               token == wave::T_EOF) {
      result.text += ' ';
    } else {
      const Place place = place_of(token);
      const bool is_verbatim =
          is_written_out(place) && origins.text_from(place).starts_with(plain(token.get_value()));
      if (!(token.get_position() == after_last_)) result.text += ' ';
      after_last_ = token.get_position();
      after_last_.set_column(after_last_.get_column() + token.get_value().size());
      result.pieces.push_back(
          {result.text.size(), is_verbatim || use_.line == 0 ? place : use_, is_verbatim});
      result.text += plain(token.get_value());
    }
  }

  Origins origins;
  std::string next_text;  ///< Of the file that `locate` has found.
  Preprocessed result;

 private:
  [[nodiscard]] bool is_written_out(Place place) const {
    return place.line != 0 && !in_definitions_.contains(place.begin);
  }

  const CompileOptions& options_;
  const FindFile& find_file_;
  std::vector<std::string> open_files_;
  std::set<std::uint32_t> in_definitions_;
  Place directive_;
  Place use_;             ///< Of the outermost macro.
  bool is_fresh_ = true;  ///< No macro is being expanded.
  bool in_condition_ = false;
  WaveToken::position_type after_last_;
  std::vector<std::size_t> copies_;  ///< By macro that is being expanded.

  std::size_t inclusions_ = 0;
  std::size_t included_bytes_ = 0;
  std::size_t macro_tokens_ = 0;
  std::size_t condition_tokens_ = 0;
};

struct Hooks : wave::context_policies::default_preprocessing_hooks {
  Expansion* expansion = nullptr;

  template <class Context>
  bool found_directive(const Context& context, const WaveToken& directive) {
    expansion->begin_directive(directive);
    // As in gcc, a macro may be defined again.
    if (const std::string name = directive == wave::T_PP_DEFINE ? expansion->operand() : "";
        !name.empty() && context.is_defined_macro(name))
      const_cast<Context&>(context).remove_macro_definition(name);
    return directive == wave::T_PP_LINE || directive == wave::T_PP_PRAGMA || directive == wave::T_PP_WARNING;
  }
  template <class Context, class Tokens>
  bool evaluated_conditional_expression(const Context&, const WaveToken&, const Tokens&, bool) {
    expansion->end_condition();
    return false;
  }
  template <class Context, class Tokens>
  bool found_error_directive(const Context&, const Tokens& message) {
    expansion->refuse_directive("#error " + plain(wave::util::impl::as_string(message)));
    return true;
  }

  template <class Context>
  bool locate_include_file(Context&, std::string& path, bool is_system, const char*, std::string& folder,
                           std::string& name) {
    folder = name = path = expansion->locate(path, is_system);
    return true;
  }
  template <class Context>
  void returning_from_include_file(const Context&) {
    expansion->leave_file();
  }

  template <class Context, class Parameters, class Tokens>
  void defined_macro(const Context&, const WaveToken&, bool, const Parameters&, const Tokens& body, bool) {
    expansion->define(body);
  }
  template <class Context, class Tokens>
  bool expanding_object_like_macro(const Context&, const WaveToken&, const Tokens&, const WaveToken& use) {
    expansion->begin_macro(use, false, 0, 1);
    return false;
  }
  template <class Context, class Tokens, class Iterator>
  bool expanding_function_like_macro(const Context&, const WaveToken&,
                                     const std::vector<WaveToken>& parameters, const Tokens& body,
                                     const WaveToken& use, const std::vector<Tokens>& arguments,
                                     const Iterator&, const Iterator&) {
    std::size_t tokens = 0;
    for (const Tokens& argument : arguments) tokens += argument.size();
    std::size_t copies = 1;
    for (const WaveToken& parameter : parameters) {
      const auto is_use = [&](const WaveToken& token) {
        return token.get_value() == (parameter == wave::T_ELLIPSIS ? "__VA_ARGS__" : parameter.get_value());
      };
      copies = std::max(copies, static_cast<std::size_t>(std::count_if(body.begin(), body.end(), is_use)));
      expansion->count(body.size() / 64);
    }
    expansion->begin_macro(use, true, tokens, copies);
    return false;
  }
  template <class Context, class Tokens>
  void expanded_macro(const Context&, const Tokens& tokens) {
    expansion->end_arguments(tokens.size());
  }
  template <class Context, class Tokens>
  void rescanned_macro(const Context&, const Tokens& tokens) {
    expansion->end_macro(tokens.size());
  }
};

/// Gives Wave the text of the source, where it would read a file.
struct TextOfSource {
  template <class Iteration>
  // NOLINTNEXTLINE(readability-identifier-naming,bugprone-crtp-constructor-accessibility): as Wave wants it
  struct inner {
    template <class Position>
    static void init_iterators(Iteration& iteration, const Position&, wave::language_support language) {
      using Iterator = Iteration::iterator_type;
      iteration.text = iteration.ctx.get_hooks().expansion->next_text;
      iteration.first =
          Iterator(iteration.text.begin(), iteration.text.end(), Position(iteration.filename), language);
      iteration.last = Iterator();
    }

    std::string text;
  };
};

using WaveContext =
    wave::context<std::string::iterator, wave::cpplexer::lex_iterator<WaveToken>, TextOfSource, Hooks>;

template <class Error>
[[noreturn]] void refuse(Expansion& expansion, const Error& error) {
  std::string message = error.description();
  message.erase(0, message.find(": ") + 2);
  throw InputError(expansion.origins.place_of(error.file_name(), error.line_no(), error.column_no(), ""),
                   message);
}

void define(WaveContext& context, const std::string& definition) {
  const std::string name = leading_name(definition);
  try {
    if (context.is_defined_macro(name)) context.remove_macro_definition(name);
    context.add_macro_definition(definition);
  } catch (const wave::cpp_exception&) {
    throw InputError(
        fmt::format("`-D {}` defines no macro; write NAME or NAME=VALUE", printable(definition)));
  }
}

}  // namespace

Preprocessed preprocess(const Source& source, const CompileOptions& options, const FindFile& find_file) {
  Expansion expansion(source, options, find_file);
  std::string text = text_for_wave(source);

  try {
    Hooks hooks;
    hooks.expansion = &expansion;
    WaveContext context(text.begin(), text.end(), name_of_main_file, hooks);
    context.set_language(static_cast<wave::language_support>(wave::support_c99 |
                                                             wave::support_option_preserve_comments |
                                                             wave::support_option_no_character_validation));
    for (const std::string& definition : options.defines) define(context, definition);
    for (auto token = context.begin(); token != context.end(); ++token) expansion.take(*token);
  } catch (const wave::cpp_exception& error) {
    refuse(expansion, error);
  } catch (const wave::cpplexer::cpplexer_exception& error) {
    refuse(expansion, error);
  }
  return std::move(expansion.result);
}

}  // namespace heddle::promela
