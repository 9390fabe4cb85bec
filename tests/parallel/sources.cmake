set(sources
  parallel_test.cpp
)
