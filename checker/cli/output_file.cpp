#include "checker/cli/output_file.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "frontend/base/diagnostic.hpp"

namespace heddle::cli {
namespace {

[[noreturn]] void refuse_file(const std::string& path, int error) {
  throw InputError(fmt::format("cannot write `{}`: {}", path, std::generic_category().message(error)));
}

/// Where the links lead, whether or not a file is there.
std::filesystem::path behind_links(const std::string& path) {
  constexpr int most_links = 40;
  std::filesystem::path target = path;
  std::error_code ignored;
  for (int links = 0; std::filesystem::is_symlink(target, ignored); ++links) {
    if (links == most_links) refuse_file(path, ELOOP);
    target = target.parent_path() / std::filesystem::read_symlink(target, ignored);
  }
  return target;
}

std::filesystem::path folder_of(const std::filesystem::path& file) { return file.parent_path() / "."; }

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_other(path, ignored);
}

mode_t mode_for(const std::filesystem::path& target) {
  if (struct stat old{}; stat(target.c_str(), &old) == 0) return old.st_mode & ACCESSPERMS;
  const mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

}  // namespace

bool write_all(int descriptor, std::string_view content) {
  while (!content.empty()) {
    const ssize_t written = write(descriptor, content.data(), content.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
}

void require_writable(const std::string& path) {
  std::error_code ignored;
  if (path.empty()) refuse_file(path, ENOENT);
  if (std::filesystem::is_directory(path, ignored)) refuse_file(path, EISDIR);
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) refuse_file(path, errno);
  if (!is_stream(path) && access(folder_of(behind_links(path)).c_str(), W_OK) != 0) refuse_file(path, errno);
}

void write_whole(const std::string& path, std::string_view content) {
  require_writable(path);
  if (is_stream(path)) {
    if (!(std::ofstream(path, std::ios::binary) << content << std::flush)) refuse_file(path, errno);
    return;
  }
  const std::filesystem::path target = behind_links(path);
  std::string draft = folder_of(target) / ".heddle-XXXXXX";
  const int descriptor = mkstemp(draft.data());
  if (descriptor < 0) refuse_file(path, errno);
  const bool is_written =
      fchmod(descriptor, mode_for(target)) == 0 && write_all(descriptor, content) && fsync(descriptor) == 0;
  int error = is_written ? 0 : errno;
  if (close(descriptor) != 0 && error == 0) error = errno;
  if (error == 0 && rename(draft.c_str(), target.c_str()) != 0) error = errno;
  if (error == 0) return;
  unlink(draft.c_str());
  refuse_file(path, error);
}

}  // namespace heddle::cli
