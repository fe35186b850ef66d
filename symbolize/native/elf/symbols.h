#ifndef PROFCONV_SYMBOLIZE_NATIVE_ELF_SYMBOLS_H_
#define PROFCONV_SYMBOLIZE_NATIVE_ELF_SYMBOLS_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/string_view.h"
#include "absl/types/span.h"
#include "profile/address.h"
#include "symbolize/native/elf/elf_file.h"

namespace profconv {

// Finds the ELF symbols that cover a list of addresses. Tables stream past the addresses, so none
// is ever sorted or copied. The addresses and the files must outlive it.
class SymbolMatcher {
 public:
  struct Match {
    absl::string_view name;  // Without a version. Empty if no symbol covers the address.
    ElfAddress start;
    bool is_label = false;     // It has no size, and is taken to reach as far as the next symbol.
    bool has_aliases = false;  // Other names start at the same place.
    uint64_t size = 0;
  };

  // `addresses` must ascend.
  explicit SymbolMatcher(absl::Span<const ElfAddress> addresses);

  // Considers the file's symbol tables.
  void Add(const ElfFile& file);

  // One for each address. Only a full table's symbols can be labels.
  std::vector<Match> Matches() const;

  // All the functions that start at each of some addresses, in the tables that were added.
  struct Alias {
    absl::string_view name;
    bool is_local;
  };
  using Aliases = absl::flat_hash_map<ElfAddress, std::vector<Alias>>;
  void FindAliases(Aliases& by_start) const;

 private:
  struct Candidate {
    ElfAddress start;
    uint64_t size = 0;  // For a label: how far its section goes on.
    absl::string_view strings;
    uint32_t name = 0;
    uint8_t binding = 0;
    bool exists = false;
    bool has_aliases = false;

    absl::string_view Name() const;
    bool IsSameEntry(const Candidate& other) const {
      return name == other.name && start == other.start && strings.data() == other.strings.data();
    }
    // `other` was seen first.
    bool Beats(const Candidate& other) const;
  };

  void AddTable(const ElfFile& file, const ElfFile::Section& table);
  void Cover(const Candidate& candidate, size_t first);
  size_t FirstAtOrAfter(ElfAddress address) const;

  absl::Span<const ElfAddress> addresses_;
  std::vector<std::pair<const ElfFile*, const ElfFile::Section*>> tables_;
  std::vector<uint32_t> first_in_bucket_;  // An index over addresses_, by their high bits.
  int bucket_shift_ = 0;
  std::vector<Candidate> covering_;  // The best sized symbol that covers each address.
  std::vector<Candidate> nearest_;   // The last symbol between each address and the one before.
};

// Whether two symbols are variants of one C++ constructor or destructor.
bool AreVariants(absl::string_view a, absl::string_view b);

// The address of the defined symbol with this name.
std::optional<ElfAddress> FindSymbol(const ElfFile& file, absl::string_view name);

// One entry of a symbol table.
struct ElfSymbol {
  uint32_t name = 0;
  uint8_t type = 0;
  uint8_t binding = 0;
  uint16_t section = 0;
  uint64_t value = 0;  // With its section's address, also in a file that is not linked.
  uint64_t size = 0;
};

// A symbol table of a file, which must outlive it.
class SymbolTable {
 public:
  SymbolTable(const ElfFile& file, const ElfFile::Section& table);

  size_t size() const { return entries_.size() / entry_size_; }
  ElfSymbol operator[](size_t index) const;
  absl::string_view strings() const { return strings_; }

 private:
  const ElfFile& file_;
  absl::string_view entries_;
  absl::string_view strings_;
  size_t entry_size_;
  ByteOrder order_;
};

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_NATIVE_ELF_SYMBOLS_H_
