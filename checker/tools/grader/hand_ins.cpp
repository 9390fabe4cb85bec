#include "checker/tools/grader/hand_ins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <filesystem>
#include <fstream>
#include <set>

#include "checker/platform/output_file.hpp"
#include "checker/report/grade_report.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::grader {

namespace fs = std::filesystem;

namespace {

/// Some editors add `.txt` unasked.
bool is_named_as_model(const fs::path& file) {
  return boost::iends_with(file.string(), ".hed") || boost::iends_with(file.string(), ".hed.txt");
}

bool is_litter(const fs::path& path) {
  const std::string name = (path.has_filename() ? path : path.parent_path()).filename().string();
  return name == "__MACOSX" || name == ".DS_Store" || name.starts_with("._");
}

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    if (!is_litter(at->path())) entries.push_back(at->path());
  }
  if (error)
    throw InputError(fmt::format("cannot read the folder `{}`: {}", folder.string(), error.message()));
  std::ranges::sort(entries);
  return entries;
}

class HandInFinder {
 public:
  explicit HandInFinder(const std::string& lab) : lab_(resolved(lab)) {}

  HandIns find(const std::vector<std::string>& paths) {
    for (const fs::path path : paths) {
      if (is_litter(path)) continue;
      if (std::error_code error; fs::is_directory(path, error)) {
        search(path);
      } else if (resolved(path) != lab_) {
        take(path);
      }
    }
    std::erase_if(found_.not_graded,
                  [&](const fs::path& path) { return taken_.contains(path.lexically_normal()); });
    return std::move(found_);
  }

 private:
  void take(const fs::path& file) {
    if (taken_.insert(file.lexically_normal()).second) found_.files.push_back(file.string());
  }

  /// Whether there is a submission in it.
  bool search(const fs::path& folder) {
    const std::vector<fs::path> entries = entries_of(folder);
    const std::size_t before = found_.not_graded.size();
    bool has_submission = false;
    for (const fs::path& entry : entries) {
      std::error_code error;
      if (fs::is_directory(fs::symlink_status(entry, error))) {
        has_submission = search(entry) || has_submission;
      } else if (resolved(entry) == lab_) {
        if (fs::is_symlink(entry, error)) found_.not_graded.push_back(entry.string());
      } else if (is_named_as_model(entry)) {
        take(entry);
        has_submission = true;
      } else if (!holds_feedback(entry)) {
        found_.not_graded.push_back(entry.string());
      }
    }
    // One line does for a folder with many files, such as `.git`.
    if (!has_submission && (entries.empty() || found_.not_graded.size() > before + 1)) {
      found_.not_graded.resize(before);
      found_.not_graded.push_back((folder / "").string());
    }
    return has_submission;
  }

  fs::path lab_;
  std::set<fs::path> taken_;
  HandIns found_;
};

}  // namespace

HandIns hand_ins_in(const std::vector<std::string>& paths, const std::string& lab) {
  return HandInFinder(lab).find(paths);
}

std::vector<std::string> feedback_files(const std::string& folder,
                                        const std::vector<std::string>& submissions) {
  const auto whole = [](const std::string& file) { return fs::absolute(file).lexically_normal(); };
  fs::path common = whole(submissions.front()).parent_path();
  for (const std::string& file : submissions) {
    while (*whole(file).lexically_relative(common).begin() == "..") common = common.parent_path();
  }
  std::vector<std::string> files;
  std::set<std::string> taken;
  for (const std::string& file : submissions) {
    constexpr std::size_t longest_stem = 200;
    fs::path inner = whole(file).lexically_relative(common).replace_extension();
    // Or the next run would take the feedback for a submission.
    while (boost::iequals(inner.extension().string(), ".hed")) inner.replace_extension();
    std::string stem = inner.string();
    stem.resize(std::min(stem.size(), longest_stem));
    std::ranges::replace(stem, '/', '-');
    std::string name = stem;
    for (int copy = 2; !taken.insert(name).second; ++copy) name = fmt::format("{}-{}", stem, copy);
    files.push_back(fs::path(folder) / (name + ".txt"));
  }
  return files;
}

bool holds_feedback(const std::string& path) {
  constexpr std::size_t longest_head = 8192;
  if (std::error_code error; !fs::is_regular_file(fs::symlink_status(path, error))) return false;
  std::string start(longest_head, '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  return starts_as_feedback(start);
}

}  // namespace heddle::grader
