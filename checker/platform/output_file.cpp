#include "checker/platform/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <system_error>
#include <thread>

#include "checker/platform/signals.hpp"
#include "checker/result/wording.hpp"
#include "frontend/base/diagnostic.hpp"

namespace heddle {
namespace {

[[noreturn]] void refuse_file(const std::string& path, int error) {
  throw InputError(fmt::format("cannot write `{}`: {}", path, std::generic_category().message(error)));
}

std::filesystem::path folder_of(const std::filesystem::path& file) { return file.parent_path() / "."; }

bool names_descriptor(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::equivalent(folder_of(path), "/proc/self/fd", ignored);
}

/// Where the links lead, whether or not a file is there. It stops at the name of an open descriptor.
std::filesystem::path behind_links(const std::string& path) {
  constexpr int most_links = 40;
  std::filesystem::path target = path;
  std::error_code ignored;
  for (int links = 0; std::filesystem::is_symlink(target, ignored) && !names_descriptor(target); ++links) {
    if (links == most_links) refuse_file(path, ELOOP);
    target = target.parent_path() / std::filesystem::read_symlink(target, ignored);
  }
  return target;
}

/// The descriptor that a path such as `/dev/stdout` names, or the standard one that goes to this very file.
/// To open or replace that file would lose what the shell has put there, or what is yet to be printed.
std::optional<int> own_descriptor(const std::string& path) {
  if (const std::filesystem::path target = behind_links(path); names_descriptor(target))
    return parse_integer<int>(target.filename().string()).value_or(-1);
  for (const int descriptor : {STDOUT_FILENO, STDERR_FILENO}) {
    struct stat named{};
    struct stat opened{};
    if (stat(path.c_str(), &named) == 0 && fstat(descriptor, &opened) == 0 && named.st_dev == opened.st_dev &&
        named.st_ino == opened.st_ino)
      return descriptor;
  }
  return std::nullopt;
}

/// Gives false, with `errno` set, if it cannot write. It never blocks for long: it calls `on_wait`, which may
/// throw, whenever a reader has taken nothing for a second.
bool write_patiently(int descriptor, std::string_view content, const std::function<void()>& on_wait) {
  constexpr int milliseconds = 1000;
  while (!content.empty()) {
    pollfd ready{.fd = descriptor, .events = POLLOUT};
    const int count = poll(&ready, 1, milliseconds);
    if (count == 0) on_wait();
    if (count <= 0) continue;
    // A pipe that is ready takes this much at once.
    const ssize_t written =
        write(descriptor, content.data(), std::min<std::size_t>(content.size(), PIPE_BUF));
    if (written < 0 && errno != EINTR && errno != EAGAIN) return false;
    if (written > 0) content.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

/// A named pipe can be opened only once it has a reader.
std::unique_ptr<std::FILE, int (*)(std::FILE*)> open_stream(const std::string& path, const Watch& watch) {
  for (std::error_code ignored;; std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg): it has no other form
    const int descriptor = open(path.c_str(), O_WRONLY | O_NONBLOCK);
    if (descriptor >= 0) return {fdopen(descriptor, "w"), [](std::FILE* file) { return std::fclose(file); }};
    if (const int error = errno; error != ENXIO || !std::filesystem::is_fifo(path, ignored))
      refuse_file(path, error);
    watch.poll();
  }
}

void write_stream(const std::string& path, std::string_view content, const Watch& watch) {
  const auto write_to = [&](int descriptor) {
    if (!write_patiently(descriptor, content, [&] { watch.poll(); })) refuse_file(path, errno);
  };
  if (const std::optional descriptor = own_descriptor(path)) {
    write_to(*descriptor);
  } else if (const auto file = open_stream(path, watch)) {
    write_to(fileno(file.get()));
  } else {
    refuse_file(path, errno);
  }
}

mode_t mode_for(const std::filesystem::path& target) {
  if (struct stat old{}; stat(target.c_str(), &old) == 0) return old.st_mode & ACCESSPERMS;
  const mode_t mask = umask(0);
  umask(mask);
  return DEFFILEMODE & ~mask;
}

}  // namespace

bool write_all(int descriptor, std::string_view content) {
  return write_patiently(descriptor, content, [] {});
}

bool is_terminal(Console stream) { return isatty(static_cast<int>(stream)) != 0; }

std::size_t columns_of(Console stream) {
  winsize size{};
  return ioctl(static_cast<int>(stream), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;  // NOLINT(*-vararg)
}

void write_result(Console stream, std::string_view content) {
  const auto refuse = [](int error) {
    throw InputError("cannot write the result: " + std::generic_category().message(error));
  };
  const auto on_wait = [&] {
    if (was_interrupted()) refuse(EINTR);
  };
  if (!write_patiently(static_cast<int>(stream), content, on_wait)) refuse(errno);
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::is_other(path, ignored) || own_descriptor(path);
}

std::filesystem::path resolved(const std::filesystem::path& path) {
  std::error_code error;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
}

bool is_same_file(const std::filesystem::path& first, const std::filesystem::path& second) {
  std::error_code error;
  if (std::filesystem::equivalent(first, second, error)) return true;
  return !resolved(first).empty() && resolved(first) == resolved(second);
}

void refuse_to_overwrite(std::vector<std::string> inputs, const std::string& path) {
  if (std::error_code error; std::filesystem::is_regular_file("/dev/stdin", error))
    inputs.emplace_back("/dev/stdin");
  for (const std::string& input : inputs) {
    if (is_same_file(input, path))
      throw InputError(fmt::format("{} is an input, and is not overwritten", path));
  }
}

void require_writable(const std::string& path) {
  std::error_code ignored;
  if (path.empty()) refuse_file(path, ENOENT);
  if (std::filesystem::is_directory(path, ignored)) refuse_file(path, EISDIR);
  if (const std::optional descriptor = own_descriptor(path)) {
    const int flags = fcntl(*descriptor, F_GETFL);  // NOLINT(cppcoreguidelines-pro-type-vararg): as `open`
    if (flags < 0 || (flags & O_ACCMODE) == O_RDONLY) refuse_file(path, EBADF);
    return;
  }
  if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) refuse_file(path, errno);
  if (!is_stream(path) && access(folder_of(behind_links(path)).c_str(), W_OK) != 0) refuse_file(path, errno);
}

void write_whole(const std::string& path, std::string_view content, const Watch& watch) {
  require_writable(path);
  if (is_stream(path)) {
    write_stream(path, content, watch);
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

}  // namespace heddle
