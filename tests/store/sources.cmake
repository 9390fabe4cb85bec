set(sources
  store_test.cpp
)
