#include "checker/store/tree.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace heddle {

Tree::Tree(Layout layout)
    : tables_(layout.root() <= Census::most_groups ? layout.root() : Census::most_groups + shared_tables),
      layout_(std::move(layout)) {}

void Tree::reclaim() {
  for (PackedSet& table : tables_) table.reclaim();
  escaped_.reclaim();
}

// The first base is made of each field's bias, which needs no node to escape.
Packer::Packer(Tree& tree)
    : tree_(tree),
      layout_(tree.layout_),
      values_(layout_.fields.size()),
      nodes_(layout_.nodes.size()),
      flips_(nodes_.size()),
      is_dirty_(nodes_.size()) {
  for (std::uint32_t field = 0; field < layout_.tail_field(); ++field)
    values_[field] = layout_.fields[field].bias;
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    nodes_[node] = pack_node(node);
    escaped_nodes_ += nodes_[node] >> Layout::node_bits;
    if (node != layout_.root()) values_[layout_.field_of_node(node)] = tree_.table(node).intern(nodes_[node]);
  }
}

void Packer::unpack_node(std::uint32_t node, std::uint64_t packed) {
  escaped_nodes_ += (packed >> Layout::node_bits) - (nodes_[node] >> Layout::node_bits);
  const std::uint64_t old = std::exchange(nodes_[node], packed);
  const std::uint32_t first_child = layout_.field_of_node(0);
  const Layout::Field* const places = layout_.fields.data();
  Word* const values = values_.data();
  Word* const cells = state_.data();
  const Word in_step = in_step_;
  std::vector<Change>* const changes = unpacked_changes_;
  const auto set = [&](std::uint32_t field, Word value) {
    if (field >= first_child) {
      if (std::exchange(values[field], value) != value)
        unpack_node(field - first_child, tree_.table(field - first_child)[value]);
      return;
    }
    if (changes != nullptr && values[field] != value) [[unlikely]] {
      changes->push_back({field, value});
    }
    values[field] = value;
    if (field < in_step) cells[field] = value;
  };
  const std::span<const std::uint32_t> fields = layout_.nodes[node];
  if ((packed & escape_bit) != 0) {
    const Words plain = tree_.escaped_[static_cast<Word>(packed)];
    for (std::size_t i = 0; i < fields.size(); ++i) set(fields[i], plain[i]);
    return;
  }
  const auto take = [&](std::uint32_t field) {
    const Layout::Field place = places[field];
    set(field, (static_cast<Word>(packed >> place.shift) & place.mask) + place.bias);
    return std::uint64_t{place.mask} << place.shift;
  };
  // To find the fields that differ costs about three times as much, for each, as to take them all.
  constexpr std::size_t few_fields = 16;
  if ((old & escape_bit) != 0 || fields.size() <= few_fields) {
    for (const std::uint32_t field : fields) take(field);
    return;
  }
  const std::array<std::uint8_t, 64>& field_at_bit = layout_.field_at_bit[node];
  for (std::uint64_t differing = old ^ packed; differing != 0;)
    differing &= ~take(fields[field_at_bit[static_cast<std::size_t>(std::countr_zero(differing))]]);
}

State& Packer::unpack(Root root) {
  unpack_node(layout_.root(), root);
  const Word present = std::min(values_[0], layout_.cell_count);
  state_.resize(std::min(in_step_, present));
  state_.insert(state_.end(), values_.begin() + std::ssize(state_), values_.begin() + present);
  in_step_ = present;
  if (const Word tail = values_[layout_.tail_field()]; tail != 0) {
    const Words rest = tree_.escaped_[tail];
    state_.insert(state_.end(), rest.begin(), rest.end());
  }
  return state_;
}

Root Packer::bits_of(Word cell) const {
  if (cell >= layout_.cell_count) return escape_bit;
  const Layout::Field* field = &layout_.fields[cell];
  while (field->node != layout_.root()) field = &layout_.fields[layout_.field_of_node(field->node)];
  return Root{field->mask} << field->shift;
}

Root Packer::pack(Words state) {
  constexpr Word block = 64;
  const auto present = static_cast<Word>(std::min<std::size_t>(state.size(), layout_.cell_count));
  difference_.resize(layout_.cell_count + 1);
  std::size_t count = 0;
  const auto compare = [&](std::uint32_t field, Word value) {
    difference_[count] = {field, value};
    count += static_cast<std::size_t>(values_[field] != value);
  };
  for (Word first = 0; first < present; first += block) {
    // Most of a large state is as in the base.
    if (first + block <= present &&
        std::ranges::equal(state.subspan(first, block), Words(values_).subspan(first, block)))
      continue;
    for (Word address = first; address < std::min(present, first + block); ++address)
      compare(address, state[address]);
  }
  // Past its length, the base is 0 too. The first base has no length.
  const Word end = state_.empty() ? layout_.cell_count : in_step_;
  for (Word address = present; address < end; ++address) compare(address, 0);
  compare(layout_.tail_field(), present < state.size() ? tree_.escaped_.intern(state.subspan(present)) : 0);
  return pack_fields(std::span(difference_).first(count));
}

Root Packer::pack(std::span<const Change> changes) {
  const auto has_field = [&](Change change) { return change.address < layout_.cell_count; };
  if (values_[layout_.tail_field()] == 0 || std::ranges::all_of(changes, has_field)) [[likely]] {
    return pack_fields(changes);
  }
  State changed = state_;
  for (const Change change : changes) changed[change.address] = change.value;
  return pack(changed);
}

// The hot path of the search: for each changed field a shift and a mask, and for each changed node one
// lookup. A bit set holds the changed nodes, and its order is that of children before parents.
Root Packer::pack_fields(std::span<const Change> fields) {
  if (escaped_nodes_ != 0 || nodes_.size() > 64) [[unlikely]] {
    return pack_with_escapes(fields);
  }
  const Layout::Field* const places = layout_.fields.data();
  const Word* const values = values_.data();
  std::uint64_t* const flips = flips_.data();
  std::uint64_t changed = 0;
  Word overflow = 0;
  const auto set = [&](std::uint32_t field, Word value) {
    const Layout::Field place = places[field];
    overflow |= (value - place.bias) & ~place.mask;
    flips[place.node] ^= std::uint64_t{(value - place.bias) ^ (values[field] - place.bias)} << place.shift;
    changed |= std::uint64_t{1} << place.node;
  };
  for (const Change change : fields) set(change.address, change.value);
  const std::uint32_t root = layout_.root();
  for (changed &= ~(std::uint64_t{1} << root); changed != 0 && overflow == 0;
       changed &= ~(std::uint64_t{1} << root)) {
    const auto node = static_cast<std::uint32_t>(std::countr_zero(changed));
    changed &= changed - 1;
    set(layout_.field_of_node(node), intern(node, nodes_[node] ^ std::exchange(flips[node], 0)));
  }
  if (overflow != 0) [[unlikely]] {
    std::ranges::fill(flips_, 0);
    return pack_with_escapes(fields);
  }
  return nodes_[root] ^ std::exchange(flips[root], 0);
}

Root Packer::pack_with_escapes(std::span<const Change> fields) {
  undo_.clear();
  for (const Change change : fields) {
    undo_.push_back({change.address, std::exchange(values_[change.address], change.value)});
    for (std::uint32_t node = layout_.fields[change.address].node;
         node != layout_.root() && is_dirty_[node] == 0;
         node = layout_.fields[layout_.field_of_node(node)].node)
      is_dirty_[node] = 1;
  }
  const Root root = pack_dirty_nodes(layout_.root());
  for (const Change old : undo_) values_[old.address] = old.value;
  return root;
}

std::uint64_t Packer::pack_dirty_nodes(std::uint32_t node) {
  const std::uint32_t first_child = layout_.field_of_node(0);
  for (const std::uint32_t field : layout_.nodes[node]) {
    if (field < first_child || std::exchange(is_dirty_[field - first_child], 0) == 0) continue;
    const Word id = intern(field - first_child, pack_dirty_nodes(field - first_child));
    undo_.push_back({field, std::exchange(values_[field], id)});
  }
  return pack_node(node);
}

std::uint64_t Packer::pack_node(std::uint32_t node) {
  std::uint64_t packed = 0;
  Word overflow = 0;
  for (const std::uint32_t field : layout_.nodes[node]) {
    const Layout::Field& place = layout_.fields[field];
    overflow |= (values_[field] - place.bias) & ~place.mask;
    packed |= std::uint64_t{values_[field] - place.bias} << place.shift;
  }
  if (overflow == 0) return packed;
  ++escapes_;
  plain_.clear();
  for (const std::uint32_t field : layout_.nodes[node]) plain_.push_back(values_[field]);
  return escape_bit | tree_.escaped_.intern(plain_);
}

Root Repacker::operator()(Root old) {
  changes_.clear();
  reader_.unpacked_changes_ = &changes_;
  const State& state = reader_.unpack(old);
  const bool fits = state.size() <= std::min(reader_.layout_.cell_count, writer_.layout_.cell_count);
  const Root root =
      std::exchange(has_fitted_, fits) && fits ? writer_.pack_fields(changes_) : writer_.pack(state);
  writer_.unpack(root);
  return root;
}

}  // namespace heddle
