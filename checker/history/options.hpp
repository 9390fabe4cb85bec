#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace heddle::history {

enum class Type : std::uint8_t { Pool, Queue, Stack, PriorityQueue, Set, CasRegister, Kv, Mutex, Counter };
inline constexpr std::array<std::string_view, 9> type_names{
    "pool", "queue", "stack", "priority-queue", "set", "cas-register", "kv", "mutex", "counter"};

/// `JsonLines` also covers a file that is one array of JSON.
enum class Format : std::uint8_t { JsonLines, Edn, Log };
inline constexpr std::array<std::string_view, 3> format_names{"jsonl", "edn", "log"};

/// Whether each value is `[key value]`, as `jepsen.independent` writes it.
enum class Keyed : std::uint8_t { Auto, Yes, No };
inline constexpr std::array<std::string_view, 3> keyed_names{"auto", "yes", "no"};

struct ReadOptions {
  Type type = Type::Pool;
  std::optional<Format> format;  ///< With none, the first characters choose one.
  Keyed keyed = Keyed::Auto;
  std::optional<std::string> initial;  ///< Written as the file writes its values.
};

struct Request {
  ReadOptions reading;
  bool witness = false;  ///< Give a legal order for a history that is accepted.
};

}  // namespace heddle::history
