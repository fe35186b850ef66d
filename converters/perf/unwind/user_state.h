#ifndef PROFCONV_CONVERTERS_PERF_UNWIND_USER_STATE_H_
#define PROFCONV_CONVERTERS_PERF_UNWIND_USER_STATE_H_

#include "absl/strings/string_view.h"
#include "converters/perf/format/event.h"
#include "converters/perf/format/sample.h"
#include "unwind/step/instruction_set.h"
#include "unwind/tables/snapshot.h"

namespace profconv::perf {

// By uname's name for the architecture or, if that is empty, by the registers that the event
// samples. Null if it cannot be unwound.
const unwind::InstructionSet* InstructionSetOf(absl::string_view arch, const Event& event);

// Fills an empty snapshot. False if the sample lacks the program counter or the stack pointer.
bool ReadUserState(const unwind::InstructionSet& instructions, const Event& event,
                   const Sample& sample, unwind::Snapshot& snapshot);

// Whether the stack copy fills its room in the record. If not, the kernel stopped at the end of the
// stack or at a page that was not in memory, and more room would not help.
bool IsCopyFull(const Event& event, const Sample& sample);

}  // namespace profconv::perf

#endif  // PROFCONV_CONVERTERS_PERF_UNWIND_USER_STATE_H_
