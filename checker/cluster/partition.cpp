#include "checker/cluster/partition.hpp"

#include <bit>
#include <map>
#include <utility>

namespace heddle::cluster {
namespace {

constexpr int widest_field = 16;
/// Neighbouring fields form one part, up to this width.
constexpr int usual_width = 13;
constexpr Word most_cells = 1024;

int width_of(Root bits) { return bits == 0 ? 0 : 64 - std::countl_zero(bits) - std::countr_zero(bits); }

}  // namespace

Partition::Partition(const Packer& packer) {
  std::map<Root, std::vector<Word>> fields;
  for (Word cell = 0; packer.bits_of(cell) != Packer::escape_bit; ++cell) {
    if (cell == most_cells || width_of(packer.bits_of(cell)) > widest_field) return;
    fields[packer.bits_of(cell)].push_back(cell);
  }
  Part part;
  for (const auto& [bits, cells] : fields) {
    if (part.bits != 0 && width_of(part.bits | bits) > usual_width) {
      add(part.bits, std::move(part.cells));
      part = {};
    }
    part.bits |= bits;
    part.cells.insert(part.cells.end(), cells.begin(), cells.end());
  }
  add(part.bits, std::move(part.cells));
}

Partition::Partition(Reader message) {
  while (!message.is_at_end()) {
    const auto bits = message.one<Root>();
    add(bits, message.all<Word>());
  }
}

Message Partition::message() const {
  Message message;
  for (const Part& part : parts_) {
    put(message, part.bits);
    put_all(message, part.cells);
  }
  return message;
}

void Partition::add(Root bits, std::vector<Word> cells) {
  cell_count_ += cells.size();
  parts_.push_back({bits, std::move(cells), static_cast<unsigned>(std::countr_zero(bits)) % 64, places_});
  places_ += std::size_t{1} << static_cast<unsigned>(width_of(bits));
}

}  // namespace heddle::cluster
