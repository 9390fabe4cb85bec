set(sources
  denotation_test.cpp
  fairmerge.cpp
  granularity_test.cpp
  listing_test.cpp
)
