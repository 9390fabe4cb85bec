#include "checker/store/root_log.hpp"

#include <algorithm>
#include <utility>

namespace heddle {

void RootLog::append(std::span<const Root> roots) {
  if (std::exchange(is_written_, false)) {
    spilled_ += newest_.size();
    newest_.clear();
  }
  newest_.insert(newest_.end(), roots.begin(), roots.end());
}

void RootLog::spill() {
  constexpr std::size_t spill_at = std::size_t{1} << 16U;
  if (newest_.size() < spill_at || is_written_) return;
  if (!file_) file_ = std::make_unique<SpillFile>();
  file_->append(std::as_bytes(std::span(newest_)));
  is_written_ = true;
}

void RootLog::read(std::size_t first, std::span<Root> out) const {
  const std::size_t on_disk = first < spilled_ ? std::min(spilled_ - first, out.size()) : 0;
  if (on_disk > 0) file_->read(first * sizeof(Root), std::as_writable_bytes(out.first(on_disk)));
  if (on_disk < out.size()) {
    std::ranges::copy(std::span(newest_).subspan(first + on_disk - spilled_, out.size() - on_disk),
                      out.subspan(on_disk).begin());
  }
}

}  // namespace heddle
