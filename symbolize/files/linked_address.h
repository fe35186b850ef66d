#ifndef PROFCONV_SYMBOLIZE_FILES_LINKED_ADDRESS_H_
#define PROFCONV_SYMBOLIZE_FILES_LINKED_ADDRESS_H_

#include <optional>

#include "profile/address.h"
#include "profile/profile.h"
#include "symbolize/locate/binary_finder.h"

namespace profconv {

// The address that the linker gave to the code at `address`, in a file of any format. Nothing if
// that is not in the file's code, or cannot be known. `mapping` is null if the profile gives none.
std::optional<ElfAddress> LinkedAddress(const FoundBinary& found, const Mapping* mapping,
                                        RuntimeAddress address);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_FILES_LINKED_ADDRESS_H_
