#include "base/io/shared_library.h"

#include <dlfcn.h>

namespace profconv {

SharedLibrary::SharedLibrary(const char* name) : handle_(dlopen(name, RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) Fail();
}

void* SharedLibrary::Find(const char* function) {
  if (!status_.ok()) return nullptr;
  void* const found = dlsym(handle_, function);
  if (found == nullptr) Fail();
  return found;
}

void SharedLibrary::Fail() { status_ = absl::FailedPreconditionError(dlerror()); }

}  // namespace profconv
