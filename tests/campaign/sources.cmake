set(sources
  campaign_test.cpp
  trial.cpp
)
