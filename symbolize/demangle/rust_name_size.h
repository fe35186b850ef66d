#ifndef PROFCONV_SYMBOLIZE_DEMANGLE_RUST_NAME_SIZE_H_
#define PROFCONV_SYMBOLIZE_DEMANGLE_RUST_NAME_SIZE_H_

#include "absl/strings/string_view.h"

namespace profconv {

// Whether a symbol of Rust's "_R" mangling comes to over 256 KiB once its references to its own
// parts are written out. Two hundred bytes can stand for gigabytes, and LLVM would print them all.
bool IsRustNameTooLarge(absl::string_view symbol);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_DEMANGLE_RUST_NAME_SIZE_H_
