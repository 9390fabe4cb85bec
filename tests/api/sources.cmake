set(sources
  library_test.cpp
)
