#pragma once

#include <cstdint>

/// What a model may declare. A cell is a scalar, or one element of a fixed array.
namespace heddle::compiler {

inline constexpr std::uint32_t max_dimensions = 8;
inline constexpr std::uint32_t max_array_cells = 65'536;
inline constexpr std::uint32_t max_frame_cells = 16'384;     ///< The locals of one function or thread.
inline constexpr std::uint32_t max_model_cells = 1'048'576;  ///< All globals, fields and locals.
inline constexpr std::uint32_t max_threads = 255;            ///< Declared ones; `spawn` may add more.
inline constexpr std::uint32_t max_ltl_family = 1'024;

}  // namespace heddle::compiler
