set(sources
  outcomes.cpp
  repair.cpp
  scene.cpp
  timeline.cpp
  verdict.cpp
  wording.cpp
)
