#ifndef PROFCONV_SYMBOLIZE_KERNEL_KALLSYMS_H_
#define PROFCONV_SYMBOLIZE_KERNEL_KALLSYMS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "profile/address.h"

namespace profconv {

// The symbols of one boot of a kernel: "ADDRESS TYPE NAME [MODULE]" lines, as in /proc/kallsyms or
// System.map, in any order. Immutable, so threads may share it.
class Kallsyms {
 public:
  struct Symbol {
    absl::string_view name;
    absl::string_view module;  // Empty for the kernel itself.
  };

  // Bad lines are skipped. Text past 4 GiB is ignored.
  explicit Kallsyms(std::string text);

  bool empty() const { return entries_.empty(); }

  // Whether it has symbols, but the kernel hid their addresses.
  bool is_restricted() const { return entries_.empty() && has_hidden_; }

  // Of one of the kernel's own symbols.
  std::optional<RuntimeAddress> AddressOf(absl::string_view name) const;

  // Of a module's first function.
  std::optional<RuntimeAddress> StartOf(absl::string_view module) const;

  // The function at an address. Sizes are not listed, so one reaches to the next symbol; the last
  // of a module, to the end of its page.
  std::optional<Symbol> Find(RuntimeAddress address) const;

 private:
  struct Entry {
    uint64_t address;
    uint32_t offset;  // Of the name in text_.
    uint16_t size;    // Of the rest of the line.
    char type;
  };

  void AddLine(absl::string_view line);
  Symbol SymbolOf(const Entry& entry) const;

  std::string text_;
  std::vector<Entry> entries_;  // By address.
  bool has_hidden_ = false;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_KERNEL_KALLSYMS_H_
