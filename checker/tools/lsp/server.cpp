#include "checker/tools/lsp/server.hpp"

#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "checker/tools/lsp/queries.hpp"
#include "checker/tools/lsp/transport.hpp"

namespace heddle::lsp {
namespace {

constexpr int parse_error_code = -32700;
constexpr int invalid_request_code = -32600;
constexpr int unknown_method_code = -32601;
constexpr int invalid_parameters_code = -32602;
constexpr int internal_error_code = -32603;
constexpr int not_initialised_code = -32002;

Json failure_of(int code, const std::string& why) {
  Json reply;
  reply["error"] = Json{{"code", code}, {"message", why}};
  return reply;
}

Json success_of(const Json& result) {
  Json reply;
  reply["result"] = result;
  return reply;
}

Json capabilities() {
  return Json::parse(R"({
    "serverInfo": {"name": "heddle"},
    "capabilities": {
      "textDocumentSync": {"openClose": true, "change": 1},
      "hoverProvider": true, "definitionProvider": true, "referencesProvider": true, "documentSymbolProvider": true,
      "completionProvider": {"triggerCharacters": ["."]}}})");
}

/// Discarded if it is no JSON, or has more parts or a deeper nesting than any message has.
Json parsed(const std::string& content) {
  constexpr int deepest = 64;
  constexpr std::size_t most_parts = 65536;
  std::size_t parts = 0;
  const auto measure = [&](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    if (depth >= deepest || ++parts > most_parts) throw std::length_error("");
    return true;
  };
  try {
    return Json::parse(content, measure, false);
  } catch (const std::length_error&) {
    return Json::value_t::discarded;
  }
}

class Server {
 public:
  explicit Server(const Send& send) : send_(send) {}

  /// Whether to go on.
  bool take(const Json& message) {
    const bool has_id = message.contains("id");
    if (!message.contains("method") || !message.at("method").is_string()) {
      // The server asks nothing, so this is no response either.
      Json reply =
          failure_of(message.is_discarded() ? parse_error_code : invalid_request_code, "this is no request");
      reply["id"] = has_id ? message.at("id") : Json();
      send_(framed(reply));
      return true;
    }
    const auto method = message.at("method").get<std::string>();
    if (method == "exit") return false;
    Json reply = guarded(method, message.contains("params") ? message.at("params") : Json(), has_id);
    if (has_id) {
      reply["id"] = message.at("id");
      send_(framed(reply));
    } else if (reply.contains("error")) {
      notify("window/logMessage", Json{{"type", 1}, {"message", reply.at("error").at("message")}});
    }
    return true;
  }

  [[nodiscard]] bool is_shut_down() const { return is_shut_down_; }

 private:
  void notify(const char* method, const Json& parameters) const {
    send_(framed(Json{{"method", method}, {"params", parameters}}));
  }

  Json guarded(const std::string& method, const Json& parameters, bool is_request) {
    try {
      if (is_request) return answer(method, parameters);
      if (is_initialised_) heed(method, parameters);
      return nullptr;
    } catch (const Json::exception& error) {
      return failure_of(invalid_parameters_code, error.what());
    } catch (const InputError& error) {
      return failure_of(invalid_parameters_code, error.what());
    } catch (const std::exception& error) {
      return failure_of(internal_error_code, internal_error_text(error));
    }
  }

  Json answer(const std::string& method, const Json& parameters) {
    using Query = Json (*)(const Workspace&, const Json&);
    static const std::map<std::string, Query> queries{{"textDocument/hover", find_hover},
                                                      {"textDocument/definition", find_definition},
                                                      {"textDocument/references", find_references},
                                                      {"textDocument/completion", find_completions},
                                                      {"textDocument/documentSymbol", find_outline}};
    if (is_shut_down_) return failure_of(invalid_request_code, "the server has been shut down");
    if (method == "initialize") {
      is_initialised_ = true;
      return success_of(capabilities());
    }
    if (!is_initialised_) return failure_of(not_initialised_code, "`initialize` must come first");
    if (method == "shutdown") {
      is_shut_down_ = true;
      return success_of(Json());
    }
    const auto query = queries.find(method);
    if (query == queries.end()) return failure_of(unknown_method_code, "unknown method " + method);
    return success_of(query->second(workspace_, parameters));
  }

  void heed(const std::string& method, const Json& parameters) {
    const auto uri = [&] { return parameters.at("textDocument").at("uri").get<std::string>(); };
    if (method == "textDocument/didOpen") {
      workspace_.put(uri(), parameters.at("textDocument").at("text").get<std::string>());
    } else if (method == "textDocument/didChange") {
      const Json& changes = parameters.at("contentChanges");
      workspace_.put(uri(), changes.at(changes.size() - 1).at("text").get<std::string>());
    } else if (method == "textDocument/didClose") {
      workspace_.close(uri());
      notify("textDocument/publishDiagnostics", Json{{"uri", uri()}, {"diagnostics", Json::array()}});
    } else if (method != "workspace/didChangeWatchedFiles") {
      return;
    }
    const bool is_of_one = method.starts_with("textDocument/");
    for (const Document* const document : workspace_.refresh(is_of_one ? std::optional(uri()) : std::nullopt))
      notify("textDocument/publishDiagnostics", diagnostics_of(workspace_, *document));
  }

  const Send& send_;
  Workspace workspace_;
  bool is_initialised_ = false;
  bool is_shut_down_ = false;
};

}  // namespace

bool serve(std::istream& input, const Send& send) {
  Server server(send);
  while (const std::optional<std::string> content = read_message(input)) {
    if (!server.take(parsed(*content))) break;
  }
  return server.is_shut_down();
}

}  // namespace heddle::lsp
