#include <cxxabi.h>

#include <boost/context/protected_fixedsize_stack.hpp>
#include <granule/stream/engine/fiber.hpp>

// Sanitizers must be told of each change of stack. These are null in a program that has none, so
// users can check their stages without rebuilding Granule.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* start, std::size_t size);
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** frames, const void* bottom,
                                                  std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* frames, const void** old_bottom,
                                                   std::size_t* old_size);
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}
// NOLINTEND(readability-identifier-naming)

namespace granule::stream::engine {
namespace {

using boost::context::stack_context;

struct Extent {
  const void* bottom;
  std::size_t size;
};

Extent extent_of(const stack_context& stack) {
  return {static_cast<const char*>(stack.sp) - stack.size, stack.size};
}

/// Boost's allocator, which also says where the stack lies.
struct Stacks : boost::context::protected_fixedsize_stack {
  stack_context allocate() { return *made = basic_protected_fixedsize_stack::allocate(); }

  void deallocate(stack_context& stack) {
    // A fiber's first frames never return, so their marks would outlast it.
    if (__asan_unpoison_memory_region != nullptr) {
      __asan_unpoison_memory_region(extent_of(stack).bottom, stack.size);
    }
    basic_protected_fixedsize_stack::deallocate(stack);
  }

  stack_context* made;
};

/// Tells AddressSanitizer which stack is in use, and returns the one that was.
Extent announce(Extent stack) {
  if (__sanitizer_start_switch_fiber == nullptr) return {};
  void* frames = nullptr;
  __sanitizer_start_switch_fiber(&frames, stack.bottom, stack.size);
  __sanitizer_finish_switch_fiber(frames, &stack.bottom, &stack.size);
  return stack;
}

}  // namespace

Fiber::Fiber(std::size_t stack_size, std::function<void()> body)
    : self_(std::allocator_arg, Stacks{stack_size, &stack_},
            [this, body = std::move(body)](boost::context::fiber&& caller) {
              caller_ = std::move(caller);
              body();
              return std::move(caller_);
            }) {
  if (__tsan_create_fiber != nullptr) history_.reset(__tsan_create_fiber(0), __tsan_destroy_fiber);
}

void Fiber::resume() {
  // A stage may read or write inside a catch block, while another throws.
  auto& threads = *reinterpret_cast<Exceptions*>(abi::__cxa_get_globals());
  std::swap(exceptions_, threads);
  Extent callers_stack = announce(extent_of(stack_));
  void* callers_history = history_ ? __tsan_get_current_fiber() : nullptr;
  if (history_) __tsan_switch_to_fiber(history_.get(), 0);
  self_ = std::move(self_).resume();
  if (history_) __tsan_switch_to_fiber(callers_history, 0);
  announce(callers_stack);
  std::swap(exceptions_, threads);
}

}  // namespace granule::stream::engine
