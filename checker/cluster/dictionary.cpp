#include "checker/cluster/dictionary.hpp"

#include <algorithm>

namespace heddle::cluster {

Dictionary::Dictionary(System& system, Network& network)
    : cells(system),
      system_(system),
      network_(network),
      ids_(network.size(), {.values = std::vector(system.values.table_count(), std::vector<Word>{0}),
                            .words = std::vector(system.features->monitors.size(), std::vector<Word>{0})}),
      values_told_(system.values.table_count()),
      words_told_(system.features->monitors.size()) {
  const std::vector<Monitor*>& monitors = system.features->monitors;
  for (const Monitor* const monitor : monitors)
    first_places_.push_back(
        static_cast<std::size_t>(std::ranges::find(monitors, monitor) - monitors.begin()));
}

void Dictionary::translate(std::size_t sender, State& state) const {
  if (sender == network_.rank()) return;
  cells.replace(
      state, [&](ThreadId id) { return ids_[sender].chunks[id]; },
      [&](ir::Type type, Word word) { return translate(sender, type, word); },
      [&](std::size_t place, Word word) { return ids_[sender].words[first_places_[place]][word]; });
}

Word Dictionary::translate(std::size_t sender, ir::Type type, Word word) const {
  if (!type.is_value() || word == 0 || sender == network_.rank()) return word;
  const auto [table, id] = system_.values.place_of(type.index, word);
  return ids_[sender].values[table].at(id);
}

void Dictionary::update() {
  const std::vector<Message> all = network_.gather(news());
  for (std::size_t sender = 0; sender < all.size(); ++sender) {
    Reader reader(all[sender]);
    if (sender != network_.rank()) learn(sender, reader);
  }
}

Message Dictionary::news() {
  Message values;
  system_.values.for_each_since(values_told_, [&](Index type, Word value) {
    values.push_back(type);
    put_all(values, system_.values.parts(type, value));
  });
  Message words;
  for (const std::size_t place : first_places_) {
    const Monitor& monitor = *system_.features->monitors[place];
    while (words_told_[place] < monitor.last_word()) {
      words.push_back(static_cast<Word>(place));
      put_all(words, monitor.spell(++words_told_[place]));
    }
  }
  Message message;
  put_all(message, values);
  put_all(message, words);
  while (chunks_told_ < system_.chunks.size()) put_all(message, system_.chunks[++chunks_told_]);
  return message;
}

void Dictionary::learn(std::size_t sender, Reader& news) {
  for (Reader values(news.words()); !values.is_at_end();) {
    const Index type = values.word();
    std::vector<Word> parts = values.all<Word>();
    for (std::size_t i = 0; i < parts.size(); ++i)
      parts[i] = translate(sender, system_.values.type_at(type).part(i), parts[i]);
    ids_[sender].values[system_.values.table_of(type)].push_back(system_.values.make(type, std::move(parts)));
  }
  const auto own_value = [&](ir::Type type, Word& word) { word = translate(sender, type, word); };
  for (Reader words(news.words()); !words.is_at_end();) {
    const Word place = words.word();
    ids_[sender].words[place].push_back(
        system_.features->monitors[place]->word_for(system_, words.words(), own_value));
  }
  ThreadCodec codec(system_);
  Thread thread;
  while (!news.is_at_end()) {
    Chunk chunk(news.words());
    if (!system_.program.value_types.empty()) {
      codec.unpack(chunk, thread);
      thread.for_each_word(system_, own_value);
      chunk = codec.pack(thread);
    }
    ids_[sender].chunks.push_back(system_.intern(chunk));
  }
}

}  // namespace heddle::cluster
