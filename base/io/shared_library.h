#ifndef PROFCONV_BASE_IO_SHARED_LIBRARY_H_
#define PROFCONV_BASE_IO_SHARED_LIBRARY_H_

#include <string>

#include "absl/status/status.h"

namespace profconv {

// A library that is loaded when it is first needed, because linking it would slow every start. It
// is never unloaded.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* name);

  // Null, and an error in status(), if the library or the function is missing.
  void* Find(const char* function);

  const absl::Status& status() const { return status_; }

 private:
  void Fail();

  void* handle_;
  absl::Status status_;
};

// The folders in which this program looks for libraries, as LD_LIBRARY_PATH lists them.
std::string LibraryPath();

}  // namespace profconv

// Declares a member with the name and type that the library's header gives the function.
// NOLINTBEGIN(bugprone-macro-parentheses): `name` is declared.
#define PROFCONV_SHARED_FUNCTION(library, name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>((library).Find(#name))
// NOLINTEND(bugprone-macro-parentheses)

#endif  // PROFCONV_BASE_IO_SHARED_LIBRARY_H_
