set(sources
  live_slots.cpp
  passes.cpp
  split_words.cpp
)
