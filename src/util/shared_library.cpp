#include "util/shared_library.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include "benchaudit/status.h"

namespace benchaudit {

SharedLibrary::SharedLibrary(const char* soname) : handle_(dlopen(soname, RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw Error(fmt::format("cannot load {}: {}", soname, dlerror()));
}

void* SharedLibrary::symbol(const char* name) const {
  void* found = dlsym(handle_, name);
  if (found == nullptr) throw Error(fmt::format("an installed library lacks the function {}", name));
  return found;
}

}  // namespace benchaudit
