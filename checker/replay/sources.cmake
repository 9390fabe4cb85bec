set(sources
  follow.cpp
  peek.cpp
  saved.cpp
)
