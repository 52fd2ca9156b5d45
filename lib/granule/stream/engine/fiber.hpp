#pragma once

#include <boost/context/fiber.hpp>
#include <functional>
#include <memory>

namespace granule::stream::engine {

/// A function with a stack of its own, which can be left and re-entered.
class Fiber {
 public:
  /// `body` must not throw, and must have returned, if it has started, before the fiber ends.
  Fiber(std::size_t stack_size, std::function<void()> body);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  /// Runs the body until it suspends or returns.
  void resume();
  /// Call it from inside the body.
  void suspend() { caller_ = std::move(caller_).resume(); }
  bool has_returned() const { return !self_; }

 private:
  /// What the Itanium C++ ABI keeps for each thread, and each fiber needs for itself.
  struct Exceptions {
    void* caught = nullptr;
    unsigned uncaught = 0;
  };

  Exceptions exceptions_;
  // For a sanitizer, if the program has one.
  boost::context::stack_context stack_;
  std::shared_ptr<void> history_;
  boost::context::fiber caller_;
  boost::context::fiber self_;
};

}  // namespace granule::stream::engine
