#ifndef PROFCONV_SYMBOLIZE_NATIVE_DWARF_SCOPES_H_
#define PROFCONV_SYMBOLIZE_NATIVE_DWARF_SCOPES_H_

#include <cstdint>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/address.h"
#include "symbolize/native/dwarf/line_table.h"
#include "symbolize/native/dwarf/unit.h"

namespace profconv::dwarf {

// A function's code, or a copy of it that was inlined.
struct Scope {
  static constexpr uint32_t kNone = UINT32_MAX;

  absl::string_view name;  // The linkage name if there is one. Empty if it cannot be read.
  // Where `name` is no linkage name: the entry that declares it, inside those that it is a part of.
  EntryPlace declaration;
  uint32_t start_line = 0;
  uint32_t caller = kNone;  // The scope that it is inlined into, which comes before it,
  Position call;            // and where.
};

struct Scopes {
  std::vector<Scope> list;
  std::vector<uint32_t> innermost;  // For each address: an index into `list`, or Scope::kNone.
  bool is_damaged = false;
};

// The name and the first line of the function at an entry.
Scope DescribeFunction(EntryPlace place);

// The scopes of a unit that hold any of the ascending addresses. Names live as long as the
// sections.
Scopes FindScopes(const Unit& unit, absl::Span<const ElfAddress> addresses);

}  // namespace profconv::dwarf

#endif  // PROFCONV_SYMBOLIZE_NATIVE_DWARF_SCOPES_H_
