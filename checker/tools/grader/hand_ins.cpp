#include "checker/tools/grader/hand_ins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <map>
#include <optional>
#include <set>

#include "checker/lab/lab.hpp"
#include "checker/platform/input_file.hpp"
#include "checker/platform/output_file.hpp"
#include "checker/platform/signals.hpp"
#include "checker/report/grade_report.hpp"
#include "checker/report/reports.hpp"
#include "checker/result/wording.hpp"
#include "checker/tools/grader/listing.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle::grader {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t most_answers_of_student = 10;
constexpr std::size_t most_bytes_handed_in = std::size_t{256} << 20U;

/// Some editors add `.txt` unasked.
bool is_named_as_model(const fs::path& file) {
  return boost::iends_with(file.string(), ".hed") || boost::iends_with(file.string(), ".hed.txt");
}

/// Whose a file is. Without a name, the file stands for itself.
struct Owner {
  std::string student;
  std::string id;
  fs::path path;
};

/// Moodle names a file or folder `Ada Lovelace_123_assignsubmission_file`. Canvas names a file
/// `lovelaceada_123_4567_lock.hed` or `lovelaceada_123_text.html`, with `LATE_` before the number if it is.
std::optional<Owner> owner_by_name(const fs::path& path) {
  const std::vector<std::string> parts = split_list(path.filename().string(), '_');
  const auto has_digits = [&](std::size_t at, std::size_t least) {
    return parts[at].size() >= least && parts[at].find_first_not_of("0123456789") == std::string::npos;
  };
  for (std::size_t at = 1; at + 1 < parts.size(); ++at) {
    const std::string& after = parts[at + 1];
    const bool is_moodle = has_digits(at, 1) && after == "assignsubmission";
    const bool is_canvas =
        has_digits(at, 3) && (has_digits(at + 1, 4) || after == "text.html" || after == "link.html");
    if (!is_moodle && !is_canvas) continue;
    const bool is_late = is_canvas && at > 1 && boost::iequals(parts[at - 1], "late");
    const auto end = parts.begin() + static_cast<std::ptrdiff_t>(is_late ? at - 1 : at);
    return Owner{fmt::to_string(fmt::join(parts.begin(), end, "_")), parts[at], path};
  }
  return std::nullopt;
}

/// The one folder that holds all else in a zip file, unless that is a student's. Or an empty path.
fs::path wrapper_of(const std::vector<Listed>& all) {
  if (all.empty()) return {};
  fs::path top = *all.front().inner.begin();
  const auto is_inside = [&](const Listed& each) {
    return *each.inner.begin() == top && (each.inner != top || each.kind == Listed::Kind::Folder);
  };
  return std::ranges::all_of(all, is_inside) && !owner_by_name(top) ? top : fs::path();
}

/// Each file without its extension, and without the folders that all have in common.
std::vector<std::string> short_names(const std::vector<HandIn>& students) {
  std::vector<fs::path> files;
  files.reserve(students.size());
  for (const HandIn& each : students)
    files.push_back(fs::absolute(each.answers.size() != 1 ? each.path + ".hed" : each.answers.front().path)
                        .lexically_normal());
  fs::path common = files.empty() ? fs::path() : files.front().parent_path();
  for (const fs::path& file : files) {
    while (*file.lexically_relative(common).begin() == "..") common = common.parent_path();
  }
  std::vector<std::string> names;
  for (const fs::path& file : files) {
    fs::path inner = file.lexically_relative(common).replace_extension();
    // Or the next run would take the feedback for a submission.
    while (boost::iequals(inner.extension().string(), ".hed")) inner.replace_extension();
    names.push_back(inner.string());
  }
  return names;
}

class HandInFinder {
 public:
  HandInFinder(const HandInOptions& options, Job& job)
      : options_(options), job_(job), lab_(resolved(options.lab)) {}

  HandIns find(const std::vector<std::string>& paths) {
    for (const std::string& path : paths) {
      if (!is_litter(path)) take_operand(path, paths.size() == 1);
    }
    HandIns found;
    for (const std::string& path : passed_over_) {
      if (!taken_.contains(fs::path(path).lexically_normal())) found.not_graded.push_back(path);
    }
    for (Pile& pile : piles_) {
      HandIn& each = pile.hand_in;
      const bool is_for_feedback =
          pile.has_feedback || (!options_.feedback.empty() && is_same_file(each.path, options_.feedback));
      if (!is_for_feedback || !each.answers.empty() || !each.others.empty())
        found.students.push_back(std::move(each));
    }
    const std::vector<std::string> names = short_names(found.students);
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (found.students[i].student.empty()) found.students[i].student = names[i];
    }
    return found;
  }

 private:
  struct Pile {
    HandIn hand_in;
    std::size_t bytes = 0;
    bool has_feedback = false;
  };

  /// A pattern such as `in/*` may take in a student's link, so one is followed only if it stands alone.
  void take_operand(const std::string& path, bool is_alone) {
    std::error_code error;
    const bool is_descriptor = path.starts_with("/dev/fd/") || path == "/dev/stdin";
    const bool is_link = !is_alone && !is_descriptor && fs::is_symlink(path, error);
    if (!is_link && fs::is_directory(path, error)) {
      if (options_.has_one_student) pile_of({.path = path});
      for (const Listed& each : list_folder(path, job_.watch)) take_listed(path, each.inner, each);
    } else if (!is_link && boost::iends_with(path, ".zip")) {
      const std::vector<Listed> all = list_zip(path);
      const fs::path wrapper = wrapper_of(all);
      for (const Listed& each : all) {
        if (wrapper.empty()) {
          take_listed(path, each.inner, each);
        } else if (each.inner != wrapper) {
          take_listed(path / wrapper, each.inner.lexically_relative(wrapper), each);
        }
      }
    } else if (is_link || resolved(path) != lab_) {
      const Listed file{path, is_link ? Listed::Kind::Link : Listed::Kind::File,
                        [&] { return read_bytes(path, Source::max_bytes, job_.watch); }};
      take_file(owner_by_name(path).value_or(Owner{.path = path}), path, file, true);
    }
  }

  void take_listed(const fs::path& root, const fs::path& inner, const Listed& listed) {
    const fs::path path = root / inner;
    if (listed.kind == Listed::Kind::Odd) {
      passed_over_.push_back(path.string());
      return;
    }
    if (listed.kind == Listed::Kind::File && resolved(path) == lab_) return;
    const fs::path top = root / *inner.begin();
    const bool is_folder = listed.kind == Listed::Kind::Folder;
    const bool is_model = is_named_as_model(path);
    const bool is_feedback = !is_model && holds_feedback(path.string());
    std::optional<Owner> owner = owner_by_name(top);
    if (!owner && (is_folder || top != path)) owner = Owner{.student = top.filename().string(), .path = top};
    if (!owner && (is_model || listed.kind == Listed::Kind::Link || options_.has_one_student))
      owner = Owner{.path = path};
    if (is_feedback) {
      if (owner && top != path) pile_of(*owner).has_feedback = true;
    } else if (!owner) {
      passed_over_.push_back(path.string());
    } else if (is_folder) {
      pile_of(*owner);
    } else {
      take_file(*owner, path, listed, is_model);
    }
  }

  Pile& pile_of(const Owner& owner) {
    std::string key =
        owner.id.empty() ? owner.path.lexically_normal().string() : owner.student + '\0' + owner.id;
    if (options_.has_one_student) key.clear();
    const auto [entry, is_new] = numbers_.emplace(key, piles_.size());
    if (is_new) piles_.push_back({.hand_in = {owner.student, owner.id, owner.path.string()}});
    return piles_[entry->second];
  }

  void take_file(const Owner& owner, const fs::path& path, const Listed& file, bool is_model) {
    if (taken_.contains(path.lexically_normal())) return;
    Pile& pile = pile_of(owner);
    HandIn& hand_in = pile.hand_in;
    const char* remark = file.kind == Listed::Kind::Link ? " (a link, which is not followed)" : "";
    const bool is_read = is_model && file.kind == Listed::Kind::File;
    if (is_read && pile.bytes > Source::max_bytes) hand_in.has_untried_answers = true;
    if (is_read && !hand_in.has_untried_answers) {
      Answer answer = answer_in(path.string(), file, pile);
      // Beside an answer, a copy of the lab would only hide what is wrong with that.
      const bool may_have_more = !owner.student.empty() || options_.has_one_student;
      if (may_have_more && answer.source && lab::is_lab(*answer.source)) {
        remark = " (a copy of the lab; an answer needs a file of its own)";
      } else if (hand_in.answers.size() == most_answers_of_student) {
        hand_in.has_untried_answers = true;
      } else {
        taken_.insert(path.lexically_normal());
        hand_in.answers.push_back(std::move(answer));
        return;
      }
    }

    hand_in.others.push_back(path.filename().string() + remark);
    passed_over_.push_back(path.string());
  }

  Answer answer_in(const std::string& path, const Listed& file, Pile& pile) {
    Answer answer{path};
    job_.restart();
    if (was_interrupted()) throw Stopped(Stop::Interrupt);
    try {
      std::string bytes = file.read();
      pile.bytes += bytes.size();
      bytes_ += bytes.size();
      answer.source = std::make_shared<const Source>(path, std::move(bytes));
    } catch (const InputError& error) {
      answer.error = error.what();
    } catch (const Stopped& stopped) {
      answer.error = fmt::format("cannot read {}: {}", path, stop_text(stopped, job_.limits()));
    }
    if (bytes_ > most_bytes_handed_in)
      throw InputError(fmt::format("the submissions are too long: the limit is {} MiB in all",
                                   most_bytes_handed_in >> 20U));
    return answer;
  }

  const HandInOptions& options_;
  Job& job_;
  fs::path lab_;
  std::vector<Pile> piles_;
  std::map<std::string, std::size_t> numbers_;  ///< Of the piles, by their owners.
  std::set<fs::path> taken_;
  std::vector<std::string> passed_over_;
  std::size_t bytes_ = 0;
};

}  // namespace

HandIns hand_ins_in(const std::vector<std::string>& paths, const HandInOptions& options, Job& job) {
  return HandInFinder(options, job).find(paths);
}

std::vector<std::string> feedback_files(const std::string& folder, const std::vector<HandIn>& students) {
  constexpr std::size_t longest_stem = 200;
  std::vector<std::string> files;
  std::set<std::string> taken;
  for (std::string stem : short_names(students)) {
    stem.resize(std::min(stem.size(), longest_stem));
    std::ranges::replace(stem, '/', '-');
    std::string unique = stem;
    for (int copy = 2; !taken.insert(unique).second; ++copy) unique = fmt::format("{}-{}", stem, copy);
    files.push_back(fs::path(folder) / (unique + ".txt"));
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
