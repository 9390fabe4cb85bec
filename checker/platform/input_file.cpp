#include "checker/platform/input_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "frontend/base/diagnostic.hpp"

namespace heddle {
namespace {

constexpr int milliseconds_between_polls = 50;

[[noreturn]] void refuse_input(const std::string& name) {
  const std::string reason = std::generic_category().message(errno);
  throw InputError(fmt::format("cannot read {}: {}", name, reason));
}

/// Without `O_NONBLOCK`, opening a named pipe would wait for its writer.
int open_input(const std::string& path) {
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg): it has no other form
  const int descriptor = open(path.c_str(), O_RDONLY | O_NONBLOCK);
  if (descriptor < 0) refuse_input(path);
  return descriptor;
}

}  // namespace

InputFile::InputFile(std::string name, int descriptor, const Watch& watch)
    : std::istream(this), name_(std::move(name)), descriptor_(descriptor), watch_(watch) {
  exceptions(badbit);  // Or the stream would swallow what `underflow` throws.
}

InputFile::InputFile(const std::string& path, const Watch& watch)
    : InputFile(path, open_input(path), watch) {}

InputFile::InputFile(const Watch& watch) : InputFile("standard input", dup(STDIN_FILENO), watch) {
  if (descriptor_ < 0) refuse_input(name_);
}

InputFile::~InputFile() { close(descriptor_); }

std::streambuf::int_type InputFile::underflow() {
  for (;;) {
    watch_.poll();
    if (pollfd ready{.fd = descriptor_, .events = POLLIN}; poll(&ready, 1, milliseconds_between_polls) <= 0)
      continue;
    const ssize_t count = ::read(descriptor_, buffer_.data(), buffer_.size());
    if (count == 0) return std::char_traits<char>::eof();
    if (count > 0) {
      setg(buffer_.data(), buffer_.data(), buffer_.data() + count);
      return std::char_traits<char>::to_int_type(buffer_.front());
    }
    if (errno != EINTR && errno != EAGAIN) refuse_input(name_);
  }
}

std::string read_bytes(const std::string& path, std::size_t most, const Watch& watch) {
  InputFile file(path, watch);
  std::string bytes;
  std::array<char, 8192> buffer{};
  while (file && bytes.size() <= most) {
    file.read(buffer.data(), buffer.size());
    bytes.append(buffer.data(), static_cast<std::size_t>(file.gcount()));
  }
  return bytes;
}

}  // namespace heddle
