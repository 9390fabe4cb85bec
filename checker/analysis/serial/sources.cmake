set(sources
  abstract_source.cpp
  abstraction.cpp
  accessors.cpp
  isolation.cpp
  serializability.cpp
  variants.cpp
)
