set(sources
  linearizable_test.cpp
  linearizer_test.cpp
  prefix_test.cpp
)
