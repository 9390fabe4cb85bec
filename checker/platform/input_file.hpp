#pragma once

#include <array>
#include <cstddef>
#include <istream>
#include <streambuf>
#include <string>

#include "checker/result/watch.hpp"

namespace heddle {

/// A file or a pipe, read under a watch: once that is stopped, a read throws `Stopped`, even one that is
/// waiting for a writer. A failure to open or to read throws `InputError`.
class InputFile : private std::streambuf, public std::istream {
 public:
  InputFile(const std::string& path, const Watch& watch);
  /// Standard input.
  explicit InputFile(const Watch& watch);
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;
  ~InputFile() override;

 private:
  InputFile(std::string name, int descriptor, const Watch& watch);
  std::streambuf::int_type underflow() override;

  std::string name_;
  int descriptor_;
  const Watch& watch_;
  std::array<char, 1U << 16U> buffer_{};
};

/// The bytes of a file. It stops just past `most`, so that the caller can refuse an endless input too.
[[nodiscard]] std::string read_bytes(const std::string& path, std::size_t most, const Watch& watch);

}  // namespace heddle
