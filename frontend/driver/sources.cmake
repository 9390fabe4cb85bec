set(sources
  compile.cpp
)
