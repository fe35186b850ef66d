#ifndef PROFCONV_SYMBOLIZE_FAILURE_H_
#define PROFCONV_SYMBOLIZE_FAILURE_H_

#include <string>

#include "base/reason.h"

namespace profconv {

// Why addresses have no names.
enum class FailureKind {
  kNone,
  // Nothing went wrong. The summary gives these as notes.
  kNoSource,   // Nothing can name this kind of memory.
  kNoSymbols,  // The right file was found, but it does not cover the addresses.
  // The summary gives these as warnings.
  kNotFound,
  kWrongFile,  // Its build ID differs, or it was replaced since the recording.
  kDamaged,
  kDenied,
};

struct Failure {
  FailureKind reason = FailureKind::kNone;
  std::string problem;      // "the file is gone"
  std::string remedy = {};  // Advice that holds in any program: "record inside it". May be empty.
  Reason cause = {};        // For a program to add its own, such as a flag.

  bool is_warning() const { return reason >= FailureKind::kNotFound; }
};

inline Failure Uncovered() { return {FailureKind::kNoSymbols, "no symbol covers the addresses"}; }

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_FAILURE_H_
