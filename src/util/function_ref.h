#pragma once

#include <type_traits>
#include <utility>

namespace benchaudit {

template <typename Signature>
class FunctionRef;

/// A callable parameter that neither owns nor allocates. Do not store one.
template <typename Return, typename... Args>
class FunctionRef<Return(Args...)> {
 public:
  template <typename Callable>
    requires(!std::is_same_v<Callable, FunctionRef> &&
             std::is_invocable_r_v<Return, const Callable&, Args...>)
  FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* target, Args... args) -> Return {
          return (*static_cast<const Callable*>(target))(std::forward<Args>(args)...);
        }) {}

  Return operator()(Args... args) const { return call_(callable_, std::forward<Args>(args)...); }

 private:
  const void* callable_;
  Return (*call_)(const void*, Args...);
};

}  // namespace benchaudit
