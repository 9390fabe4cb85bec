#pragma once

#include "checker/result/scene.hpp"
#include "checker/story/narrator.hpp"

namespace heddle {

/// A state of the engine's system. It does not tell a blocked thread from a ready one.
[[nodiscard]] SceneView scene_of(Engine& engine, const State& state, const Names& names);
/// The state that a narrator has come to, with what each thread waits for.
[[nodiscard]] SceneView scene_of(const Narrator& narrator);

/// Runs an execution again. Of a very long one only the end is filmed.
[[nodiscard]] Film film_of(const Execution& execution, const Source& source);

}  // namespace heddle
