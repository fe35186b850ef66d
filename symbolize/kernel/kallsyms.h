#ifndef PROFCONV_SYMBOLIZE_KERNEL_KALLSYMS_H_
#define PROFCONV_SYMBOLIZE_KERNEL_KALLSYMS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/address.h"

namespace profconv {

// The symbols of one boot of a kernel: "ADDRESS TYPE NAME [MODULE]" lines, as in /proc/kallsyms or
// System.map, in any order. Immutable, so threads may share it.
class Kallsyms {
 public:
  struct Symbol {
    absl::string_view name;
    absl::string_view module;  // Empty for the kernel itself.
    bool is_in_doubt = false;  // It ends the text without a newline, so it may have been longer.
  };

  // Bad lines are skipped, and so is what a cut has spoilt. Text past 4 GiB is ignored.
  explicit Kallsyms(std::string text);

  const std::string& text() const { return text_; }

  // Whether it has the kernel's _stext but no _etext, or stops inside a module's line.
  bool is_cut_short() const { return is_cut_short_; }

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

  // Whether the kernel's code or data ends there, or the list does not say where they end.
  bool CanEndAt(RuntimeAddress limit) const;

  // Whether samples at these addresses can be of the boot that the list is of.
  bool CanHold(absl::Span<const RuntimeAddress> addresses) const;

 private:
  struct Entry {
    uint64_t address;
    uint32_t offset;  // Of the name in text_.
    uint16_t size;    // Of the rest of the line.
    char type;
  };

  void AddLine(absl::string_view line);
  void DropWhatWasCut(bool ends_inside_line);
  Symbol SymbolOf(const Entry& entry) const;

  std::string text_;
  std::vector<Entry> entries_;  // By address.
  bool has_hidden_ = false;
  bool is_cut_short_ = false;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_KERNEL_KALLSYMS_H_
