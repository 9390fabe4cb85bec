set(sources
  check.cpp
  growth.cpp
  statistics.cpp
  sweep.cpp
  unrun.cpp
)
