#pragma once

#include "checker/result/scene.hpp"
#include "checker/story/narrator.hpp"

namespace heddle {

/// A state of the engine's system. It does not tell a blocked thread from a ready one.
[[nodiscard]] SceneView scene_of(Engine& engine, const State& state, const Names& names);
/// The state that a narrator has come to, with what each thread waits for. One that has `failed` stands in
/// the middle of an action.
[[nodiscard]] SceneView scene_of(const Narrator& narrator,
                                 std::optional<std::uint32_t> failed = std::nullopt);

/// Runs an execution again. Of a very long one only the end is filmed.
[[nodiscard]] Film film_of(const Execution& execution, const Source& source, Watch& watch);

}  // namespace heddle
