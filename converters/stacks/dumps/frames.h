#ifndef PROFCONV_CONVERTERS_STACKS_DUMPS_FRAMES_H_
#define PROFCONV_CONVERTERS_STACKS_DUMPS_FRAMES_H_

// The pieces of a frame's text that several tools share.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"

namespace profconv::dumps {

struct Frame {
  std::string symbol;  // Empty if only the address is known.
  std::string module;
  std::string file;
  int64_t line = 0;
  uint64_t address = 0;
  bool is_native = true;  // Its symbol may be mangled, or have parameters or a version.
};

// The function alone: "memcpy" for "memcpy@@GLIBC_2.14", "a::f" for "a::f(int) const".
std::string NativeName(absl::string_view symbol);

// These take a number from the start of `text`, and the blanks after it. An address has "0x", or
// else at least eight digits, and is a word of its own.
std::optional<int64_t> TakeNumber(absl::string_view& text);
std::optional<uint64_t> TakeAddress(absl::string_view& text);

// The number after the first `key` in a text, which is hexadecimal if it has "0x".
std::optional<int64_t> NumberAfter(absl::string_view text, absl::string_view key);

// Sets the frame's file and line from "FILE:LINE" or "FILE:LINE:COLUMN". False for any other text.
bool SetSource(absl::string_view text, Frame& frame);

// As DTrace, bcc and bpftrace print it: "[ADDRESS] [MODULE`]SYMBOL[+OFFSET] [(MODULE)]".
Frame ParseTracedFrame(absl::string_view text);

// A tracer prints the kernel's stack and the program's in the order that its script lists them.
// This puts the kernel's at the leaf. `second` is the index of the first frame of the later one.
void PutKernelAtLeaf(std::vector<Frame>& frames, size_t second);

}  // namespace profconv::dumps

#endif  // PROFCONV_CONVERTERS_STACKS_DUMPS_FRAMES_H_
