// Loads a large library on first use, so that an audit that does not need it does not pay for it at start-up.
#pragma once

namespace benchaudit {

class SharedLibrary {
 public:
  /// Throws `Error` if the library is not installed. It stays loaded until the process ends.
  explicit SharedLibrary(const char* soname);

  /// Throws `Error` if the library lacks the symbol.
  void* symbol(const char* name) const;

 private:
  void* handle_;
};

}  // namespace benchaudit

/// The function `name`, declared by the library's header and looked up once in `library`.
#define BENCHAUDIT_LAZY(library, name)                                                        \
  ([] {                                                                                       \
    static const auto pointer = reinterpret_cast<decltype(&::name)>((library).symbol(#name)); \
    return pointer;                                                                           \
  }())
