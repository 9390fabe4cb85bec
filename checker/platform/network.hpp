#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "frontend/base/interface.hpp"

namespace heddle {

/// The processes that run one command together, as one of them sees them. They share its searches, and
/// process 0 does the rest.
class Network : public Interface {
 public:
  using Message = std::vector<std::uint32_t>;

  /// Of this process, from 0.
  [[nodiscard]] virtual std::size_t rank() const = 0;
  [[nodiscard]] virtual std::size_t size() const = 0;
  /// How many of them share this machine's memory.
  [[nodiscard]] virtual std::size_t neighbours() const = 0;

  /// Sends each process a message, itself too, and gives those that they have sent. All must call it.
  [[nodiscard]] virtual std::vector<Message> exchange(std::vector<Message> outgoing) = 0;
  /// There will be no further exchange. In any process but the first it need not return.
  virtual void close() = 0;
  [[nodiscard]] virtual bool is_closed() const = 0;

  /// As `exchange`, with one message for all.
  [[nodiscard]] std::vector<Message> gather(const Message& own) {
    return exchange(std::vector<Message>(size(), own));
  }
};

}  // namespace heddle
