#include "base/io/shared_library.h"

#include <dlfcn.h>

#include <vector>

#include "absl/strings/str_join.h"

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

std::string LibraryPath() {
  void* const program = dlopen(nullptr, RTLD_LAZY);
  Dl_serinfo size = {};
  if (dlinfo(program, RTLD_DI_SERINFOSIZE, &size) != 0) return "";
  std::vector<Dl_serinfo> room(size.dls_size / sizeof size + 1, size);
  if (dlinfo(program, RTLD_DI_SERINFO, room.data()) != 0) return "";
  const Dl_serpath* const first = room[0].dls_serpath;
  return absl::StrJoin(
      first, first + size.dls_cnt, ":",
      [](std::string* out, const Dl_serpath& folder) { out->append(folder.dls_name); });
}

void SharedLibrary::Fail() { status_ = absl::FailedPreconditionError(dlerror()); }

}  // namespace profconv
