set(sources
  random_model_test.cpp
)
