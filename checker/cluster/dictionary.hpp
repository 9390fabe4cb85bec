#pragma once

#include <cstddef>
#include <vector>

#include "checker/cluster/id_cells.hpp"
#include "checker/cluster/message.hpp"

namespace heddle::cluster {

/// Each process numbers chunks, values and the words of monitors in the order in which it meets them. It
/// tells the others what its new ids stand for, and they keep their own id for each. So a state travels with
/// its sender's ids.
class Dictionary {
 public:
  Dictionary(System& system, Network& network);

  /// All processes call it together, while no worker runs. Afterwards each knows all ids so far.
  void update();

  /// Puts this process's ids into a state of another. Workers may call it at once.
  void translate(std::size_t sender, State& state) const;
  [[nodiscard]] Word translate(std::size_t sender, ir::Type type, Word word) const;

  const IdCells cells;

 private:
  /// Our ids by those of one process.
  struct Ids {
    std::vector<Word> chunks{ended_thread};
    std::vector<std::vector<Word>> values;  ///< By the table of `ValueTable`.
    std::vector<std::vector<Word>> words;   ///< By the first place of a monitor.
  };

  [[nodiscard]] Message news();
  void learn(std::size_t sender, Reader& news);

  System& system_;
  Network& network_;
  /// By the place of a monitor's word: the first place that this monitor has.
  std::vector<std::size_t> first_places_;
  std::vector<Ids> ids_;  ///< By sender.
  Word chunks_told_ = 0;
  std::vector<Word> values_told_;
  std::vector<Word> words_told_;  ///< By the first place of a monitor.
};

}  // namespace heddle::cluster
