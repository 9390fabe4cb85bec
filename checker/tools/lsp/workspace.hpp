#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "checker/report/report.hpp"
#include "frontend/base/source.hpp"
#include "frontend/ir/frontend.hpp"

namespace heddle::lsp {

/// A file that the editor has open, as the first file of a model.
struct Document {
  std::string uri;
  std::string text;
  std::shared_ptr<const Source> source;  ///< Its files are named by their paths.
  TextAnalysis analysis;
  std::set<std::string> needs;  ///< The paths at which its model has looked for a file.
};

/// The open files. Their text counts in place of what is on the disk.
class Workspace {
 public:
  void put(const std::string& uri, std::string text);
  void close(const std::string& uri);
  /// Analyses again those whose models the file has a say in, or else all, and gives them.
  std::vector<const Document*> refresh(const std::optional<std::string>& uri);

  /// Throws `InputError` unless it is open.
  [[nodiscard]] const Document& at(const std::string& uri) const;
  /// By path.
  [[nodiscard]] const std::map<std::string, Document>& documents() const { return documents_; }
  /// The URI and the range of a place in a document's model.
  [[nodiscard]] Json location_of(const Document& document, Place place) const;

 private:
  [[nodiscard]] bool has_file(const std::string& path) const;
  [[nodiscard]] Source read(const std::string& path) const;
  [[nodiscard]] Source model_of(const std::string& path, std::set<std::string>& needs) const;

  std::map<std::string, Document> documents_;
};

/// The file in which a place lies, spelt in one way.
[[nodiscard]] std::string path_at(const Document& document, Place place);

}  // namespace heddle::lsp
