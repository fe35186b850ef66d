#ifndef PROFCONV_SYMBOLIZE_KERNEL_MODULES_H_
#define PROFCONV_SYMBOLIZE_KERNEL_MODULES_H_

#include "symbolize/kernel/kallsyms_files.h"
#include "symbolize/kernel/symbol_list.h"
#include "symbolize/locate/binary_finder.h"
#include "symbolize/source.h"

namespace profconv {

// Names the addresses of a kernel module, from `list` and from the module's own files.
void ResolveModule(const SourceContext& context, const SymbolList& list, BinaryFinder& finder,
                   Batch& batch);

}  // namespace profconv

#endif  // PROFCONV_SYMBOLIZE_KERNEL_MODULES_H_
