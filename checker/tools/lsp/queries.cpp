#include "checker/tools/lsp/queries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "checker/result/wording.hpp"
#include "checker/tools/lsp/positions.hpp"
#include "frontend/heddle/compile/check/rules.hpp"

namespace heddle::lsp {
namespace {

using Sort = Definition::Kind;

constexpr std::string_view words_of_language =
    "always atomic bool break case channel choose condition const continue daemon default delete do else "
    "enum "
    "eventually exists false final for forall idle if import init int invariant leadsto linearizable ltl "
    "mutex new null "
    "option orelse record retry return rollback select semaphore sometimes spawn struct switch symmetric "
    "synchronized "
    "thread thread_local transaction true until void volatile when while with";

/// What a person calls a sort of name, and the protocol's `SymbolKind` and `CompletionItemKind` for it.
struct Look {
  const char* word;
  int symbol;
  int completion;
};

Look look_of(Sort sort) {
  switch (sort) {
    case Sort::Constant: return {"constant", 14, 21};
    case Sort::Type: return {"type", 23, 22};
    case Sort::Global: return {"global", 13, 6};
    case Sort::Field: return {"field", 8, 5};
    case Sort::Local: return {"local", 13, 6};
    case Sort::Function: return {"function", 12, 3};
    case Sort::Thread: break;
  }
  return {"thread", 2, 9};
}

const Document& document_in(const Workspace& workspace, const Json& parameters) {
  return workspace.at(parameters.at("textDocument").at("uri").get<std::string>());
}

bool is_own(const Document& document, Place place) {
  return &document.source->file_of(place) == document.source.get();
}

/// Of the name at the position, or null.
const Definition* definition_at(const Document& document, const Json& parameters) {
  const std::uint32_t offset = offset_of(*document.source, parameters.at("position"));
  const auto covers = [&](Place place) { return place.begin <= offset && offset <= place.end; };
  for (const Definition& each : document.analysis.definitions) {
    if (covers(each.place) || std::ranges::any_of(each.uses, covers)) return &each;
  }
  return nullptr;
}

std::string declaration_of(const Definition& definition) {
  if (definition.kind == Sort::Function) return definition.type;
  return definition.type.empty() ? definition.name : definition.type + " " + definition.name;
}

/// By the name of each type, its fields and methods. A field belongs to the last type before it.
std::map<std::string, std::vector<const Definition*>> members_in(const Document& document) {
  std::map<std::string, std::vector<const Definition*>> members;
  std::string type;
  for (const Definition& each : document.analysis.definitions) {
    if (each.kind == Sort::Type) type = each.name;
    if (each.kind == Sort::Field || each.name.find('.') != std::string::npos) members[type].push_back(&each);
  }
  return members;
}

/// By name. A local counts from its declaration to the next function or thread.
std::map<std::string, const Definition*> visible_at(const Document& document, std::uint32_t offset) {
  std::map<std::string, const Definition*> locals;
  std::map<std::string, const Definition*> outer;
  for (const Definition& each : document.analysis.definitions) {
    const bool is_before = each.place.end < offset;
    if (is_before && (each.kind == Sort::Function || each.kind == Sort::Thread)) locals.clear();
    if (each.kind == Sort::Local) {
      if (is_before) locals[each.name] = &each;
    } else if (each.kind != Sort::Field && each.kind != Sort::Thread &&
               each.name.find('.') == std::string::npos) {
      outer[each.name] = &each;
    }
  }
  locals.merge(outer);
  return locals;
}

/// Takes a name off the end of a text.
std::string take_last_name(std::string_view& text) {
  std::size_t start = text.size();
  while (start > 0 &&
         (std::isalnum(static_cast<unsigned char>(text[start - 1])) != 0 || text[start - 1] == '_'))
    --start;
  std::string word(text.substr(start));
  text = text.substr(0, start);
  return word;
}

bool ends_in_dot(std::string_view text) { return text.ends_with('.') && !text.ends_with(".."); }

/// What may follow `a.b.` at the end of a text. If its type is not plain from the names, all members may.
std::vector<const Definition*> members_after(const Document& document, std::string_view text) {
  std::map<std::string, std::vector<const Definition*>> members = members_in(document);
  const std::map<std::string, const Definition*> visible =
      visible_at(document, static_cast<std::uint32_t>(text.size()));
  std::vector<std::string> path;
  while (ends_in_dot(text)) {
    text.remove_suffix(1);
    path.push_back(take_last_name(text));
  }
  const auto first = visible.find(path.back());
  std::string type = first == visible.end() ? "" : first->second->type;
  for (path.pop_back(); !path.empty(); path.pop_back()) {
    const std::vector<const Definition*>& fields = members[type];
    const auto field =
        std::ranges::find_if(fields, [&](const Definition* each) { return each->name == path.back(); });
    type = field == fields.end() ? "" : (*field)->type;
  }
  if (!type.empty()) return members[type];
  std::vector<const Definition*> all;
  for (const auto& [owner, fields] : members) all.insert(all.end(), fields.begin(), fields.end());
  return all;
}

Json completion_of(const Definition& definition) {
  return Json{{"label", definition.name.substr(definition.name.find('.') + 1)},
              {"kind", look_of(definition.kind).completion},
              {"detail", declaration_of(definition)}};
}

}  // namespace

Json find_hover(const Workspace& workspace, const Json& parameters) {
  const Definition* const found = definition_at(document_in(workspace, parameters), parameters);
  if (found == nullptr) return nullptr;
  Json result;
  result["contents"]["kind"] = "plaintext";
  result["contents"]["value"] = fmt::format("({}) {}", look_of(found->kind).word, declaration_of(*found));
  return result;
}

Json find_definition(const Workspace& workspace, const Json& parameters) {
  const Document& document = document_in(workspace, parameters);
  const Definition* const found = definition_at(document, parameters);
  return found == nullptr ? Json() : workspace.location_of(document, found->place);
}

Json find_references(const Workspace& workspace, const Json& parameters) {
  const Document& asking = document_in(workspace, parameters);
  const Definition* const wanted = definition_at(asking, parameters);
  if (wanted == nullptr) return nullptr;
  const bool wants_declaration = parameters.at("context").at("includeDeclaration").get<bool>();
  const Json home = workspace.location_of(asking, wanted->place);
  Json result = Json::array();
  if (wants_declaration) result.push_back(home);
  std::map<std::string, std::set<std::pair<std::uint32_t, std::uint32_t>>> seen;
  for (const auto& [path, document] : workspace.documents()) {
    for (const Definition& each : document.analysis.definitions) {
      if (each.name != wanted->name || workspace.location_of(document, each.place) != home) continue;
      for (const Place use : each.uses) {
        if (seen[path_at(document, use)].emplace(use.line.number, use.column).second)
          result.push_back(workspace.location_of(document, use));
      }
    }
  }
  return result;
}

Json find_completions(const Workspace& workspace, const Json& parameters) {
  constexpr int keyword_kind = 14;
  const Document& document = document_in(workspace, parameters);
  const std::uint32_t offset = offset_of(*document.source, parameters.at("position"));
  std::string_view before = std::string_view(document.source->text()).substr(0, offset);
  static_cast<void>(take_last_name(before));
  Json items = Json::array();
  if (ends_in_dot(before)) {
    for (const Definition* const member : members_after(document, before))
      items.push_back(completion_of(*member));
    return items;
  }
  const std::map<std::string, const Definition*> visible = visible_at(document, offset);
  for (const auto& [label, definition] : visible) items.push_back(completion_of(*definition));
  std::vector<std::string> words = split_list(words_of_language, ' ');
  for (const std::string_view operation : compiler::operation_names()) words.emplace_back(operation);
  for (const std::string& word : std::set<std::string>(words.begin(), words.end())) {
    if (!visible.contains(word)) items.push_back(Json{{"label", word}, {"kind", keyword_kind}});
  }
  return items;
}

Json find_outline(const Workspace& workspace, const Json& parameters) {
  const Document& document = document_in(workspace, parameters);
  Json symbols = Json::array();
  std::string type;
  for (const Definition& each : document.analysis.definitions) {
    if (each.kind == Sort::Local || !is_own(document, each.place)) continue;
    if (each.kind == Sort::Type) type = each.name;
    Json& symbol = symbols.emplace_back();
    symbol["name"] = each.name;
    symbol["kind"] = look_of(each.kind).symbol;
    symbol["location"] = workspace.location_of(document, each.place);
    symbol["containerName"] = each.kind == Sort::Field ? type : std::string();
  }
  return symbols;
}

Json diagnostics_of(const Workspace& workspace, const Document& document) {
  Json list = Json::array();
  for (const Diagnostic& error : document.analysis.diagnostics) {
    const bool is_here = is_own(document, error.place);
    Json item{{"range", range_of(*document.source, is_here ? error.place : Place{})},
              {"severity", 1},
              {"source", "heddle"},
              {"message", error.message}};
    if (!is_here) {
      item["message"] =
          fmt::format("{}:{}: {}", path_at(document, error.place), error.place.line.number, error.message);
      item["relatedInformation"].push_back(
          Json{{"location", workspace.location_of(document, error.place)}, {"message", error.message}});
    }
    list.push_back(std::move(item));
  }
  return Json{{"uri", document.uri}, {"diagnostics", list}};
}

}  // namespace heddle::lsp
