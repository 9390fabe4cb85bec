set(sources
  grammar.cpp
  plots.cpp
  random_model.cpp
  topics.cpp
)
