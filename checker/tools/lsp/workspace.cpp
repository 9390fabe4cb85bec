#include "checker/tools/lsp/workspace.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "checker/lab/lab.hpp"
#include "checker/tools/lsp/positions.hpp"
#include "frontend/driver/compile.hpp"
#include "frontend/heddle/syntax/parse.hpp"

namespace heddle::lsp {

void Workspace::put(const std::string& uri, std::string text) {
  documents_[path_of_uri(uri)] = Document{uri, std::move(text)};
}

void Workspace::close(const std::string& uri) { documents_.erase(path_of_uri(uri)); }

std::vector<const Document*> Workspace::refresh(const std::optional<std::string>& uri) {
  const std::string changed = uri ? path_of_uri(*uri) : "";
  std::vector<const Document*> refreshed;
  for (auto& [path, document] : documents_) {
    if (uri && path != changed && !document.needs.contains(changed)) continue;
    refreshed.push_back(&document);
    document.needs.clear();
    try {
      document.source = std::make_shared<const Source>(model_of(path, document.needs));
      document.analysis = frontend_for(*document.source).analyse(*document.source, {});
    } catch (const InputError& error) {
      document.source = std::make_shared<const Source>(path, std::string());
      document.analysis = TextAnalysis{};
      document.analysis.diagnostics.push_back({Place{}, error.what()});
    }
  }
  return refreshed;
}

const Document& Workspace::at(const std::string& uri) const {
  const auto found = documents_.find(path_of_uri(uri));
  if (found == documents_.end()) throw InputError(fmt::format("{} is not open", uri));
  return found->second;
}

Json Workspace::location_of(const Document& document, Place place) const {
  const std::string path = path_at(document, place);
  const auto found = documents_.find(path);
  Json location;
  location["uri"] = found == documents_.end() ? uri_of_path(path) : found->second.uri;
  location["range"] = range_of(*document.source, place);
  return location;
}

bool Workspace::has_file(const std::string& path) const {
  std::error_code error;
  return documents_.contains(path) || std::filesystem::is_regular_file(path, error);
}

Source Workspace::read(const std::string& path) const {
  // A pipe would keep the server waiting.
  if (!has_file(path)) throw InputError(fmt::format("cannot read {}: it is no plain file", path));
  const auto found = documents_.find(path);
  return found == documents_.end() ? Source::read(path) : Source(path, found->second.text);
}

// A lab and an answer are each half of a model, so they get their other half. Any other file without a thread
// is taken for a part of some model.
Source Workspace::model_of(const std::string& path, std::set<std::string>& needs) const {
  Source source = read(path);
  const auto beside = [&](const char* file) {
    return *needs.insert(std::filesystem::path(path).parent_path() / file).first;
  };
  const auto gather = [&] {
    frontend_for(source).gather(source, {}, [&](const std::filesystem::path& file) {
      return read(*needs.insert(file.lexically_normal()).first);
    });
  };
  const auto add = [&](const std::string& file) {
    static_cast<void>(
        source.link(0, file, file, [&](const std::filesystem::path& /*file*/) { return read(file); }));
  };
  gather();
  if (path.ends_with(".pml")) return source;
  if (lab::is_lab(source)) {
    add(beside("starter.hed"));
  } else if (syntax::parse_leniently(source).model.threads.empty()) {
    if (has_file(beside("lab.hed"))) {
      add(beside("lab.hed"));
    } else {
      source.add(Source("", "thread Main { }"));
    }
  }
  gather();
  return source;
}

std::string path_at(const Document& document, Place place) {
  const Source& file = document.source->file_of(place);
  return &file == document.source.get() ? file.name()
                                        : std::filesystem::path(file.name()).lexically_normal().string();
}

}  // namespace heddle::lsp
