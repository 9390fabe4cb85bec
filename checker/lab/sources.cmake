set(sources
  audit.cpp
  joined.cpp
  lab.cpp
)
