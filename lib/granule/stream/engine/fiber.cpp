#include <cxxabi.h>

#include <boost/context/protected_fixedsize_stack.hpp>
#include <granule/stream/engine/fiber.hpp>

namespace granule::stream::engine {

Fiber::Fiber(std::size_t stack_size, std::function<void()> body)
    : self_(std::allocator_arg, boost::context::protected_fixedsize_stack(stack_size),
            [this, body = std::move(body)](boost::context::fiber&& caller) {
              caller_ = std::move(caller);
              body();
              return std::move(caller_);
            }) {}

void Fiber::resume() {
  // A stage may read or write inside a catch block, while another throws.
  auto& threads = *reinterpret_cast<Exceptions*>(abi::__cxa_get_globals());
  std::swap(exceptions_, threads);
  self_ = std::move(self_).resume();
  std::swap(exceptions_, threads);
}

}  // namespace granule::stream::engine
