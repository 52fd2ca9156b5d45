#pragma once

namespace granule {

template <class Signature>
class FunctionRef;

/// Refers to a lambda that outlives it, so that a function which calls one need not be a template.
/// It costs far less to compile than `std::function`, and never allocates.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Function>
  FunctionRef(const Function& function)
      : FunctionRef(&function, [](const void* object, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(object))(arguments...);
        }) {}
  FunctionRef(const void* object, Result (*call)(const void*, Arguments...))
      : object_(object), call_(call) {}

  Result operator()(Arguments... arguments) const { return call_(object_, arguments...); }

 private:
  const void* object_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace granule
