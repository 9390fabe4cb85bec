#include "checker/store/root_log.hpp"

#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <system_error>

namespace heddle {
namespace {

constexpr std::size_t spill_at = std::size_t{1} << 16U;

void check(bool done) {
  if (!done)
    throw std::system_error(errno, std::generic_category(), "cannot use a temporary file (set TMPDIR)");
}

/// `std::tmpfile` would ignore TMPDIR.
std::FILE* open_temporary() {
  const char* const folder = std::getenv("TMPDIR");
  std::string name =
      std::filesystem::path(folder == nullptr || *folder == '\0' ? "/tmp" : folder) / "heddle-XXXXXX";
  const int descriptor = mkstemp(name.data());
  check(descriptor >= 0);
  unlink(name.c_str());
  std::FILE* const file = fdopen(descriptor, "w+b");
  check(file != nullptr);
  return file;
}

bool lies_in_memory(std::FILE* file) {
  struct statfs system{};
  return fstatfs(fileno(file), &system) == 0 &&
         (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
}

}  // namespace

// Nothing is lost if closing fails: the file has no name.
void RootLog::Close::operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }

void RootLog::append(std::span<const Root> roots) {
  newest_.insert(newest_.end(), roots.begin(), roots.end());
  if (newest_.size() >= spill_at) spill();
}

void RootLog::spill() {
  if (!file_) {
    file_.reset(open_temporary());
    if (lies_in_memory(file_.get())) charge_ = std::make_unique<MemoryCharge>();
  }
  if (charge_) charge_->add(newest_.size() * sizeof(Root));
  check(fseeko(file_.get(), 0, SEEK_END) == 0);
  check(std::fwrite(newest_.data(), sizeof(Root), newest_.size(), file_.get()) == newest_.size());
  check(std::fflush(file_.get()) == 0);
  spilled_ += newest_.size();
  newest_.clear();
}

void RootLog::read(std::size_t first, std::span<Root> out) const {
  const std::size_t on_disk = first < spilled_ ? std::min(spilled_ - first, out.size()) : 0;
  if (on_disk > 0) {
    check(fseeko(file_.get(), static_cast<off_t>(first * sizeof(Root)), SEEK_SET) == 0);
    check(std::fread(out.data(), sizeof(Root), on_disk, file_.get()) == on_disk);
  }
  if (on_disk < out.size()) {
    std::ranges::copy(std::span(newest_).subspan(first + on_disk - spilled_, out.size() - on_disk),
                      out.subspan(on_disk).begin());
  }
}

}  // namespace heddle
