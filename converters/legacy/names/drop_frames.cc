#include "converters/legacy/names/drop_frames.h"

#include <string>

#include "absl/strings/str_cat.h"

namespace profconv::legacy {
namespace {

constexpr char kSignalHandlers[] =
    "ProfileData::(Add|prof_handler)|CpuProfiler::prof_handler|__pthread_sighandler|__restore";

constexpr char kAllocators[] =
    R"((tc_)?(malloc|calloc|realloc|p?valloc|(posix_)?memalign|c?free))"
    R"(|__posix_memalign|__libc_malloc|malloc_zone_((m|c|v|re)alloc|memalign|free))"
    R"(|operator new(\[\])?|__builtin_(vec_)?(new|delete)|_M_allocate)"
    R"(|((__gnu_cxx::new_allocator|__malloc_alloc_template|simple_alloc)::)?allocate)"
    R"(|tcmalloc::.*|tc_new(array)?(_nothrow)?|tc_delete(array)?|cpp_alloc|DoSampledAllocation)"
    R"(|(::)?do_malloc(_pages|_no_errno)?|do_memalign)"
    R"(|BaseArena::.*|MallocedMemBlock::MallocedMemBlock|runtime\..*)";

// Go's runtime allocates, but these of its functions call the program's own code.
constexpr char kGoCallers[] = R"(runtime\.(panic|reflectcall|call[0-9]*))";

// With the prefixes that static builds and Rust's give them.
constexpr char kJemalloc[] =
    "(_rjem_|je_).*|[mr]allocx|aligned_alloc|malloc_default|imalloc(_body|_fastpath)?"
    "|prof_(backtrace(_impl)?|tctx_create|alloc_prep)|(void\\* )?(newImpl|fallback_impl)(<.*>)?";

constexpr char kLocks[] =
    "((base::)?(RecordLock|SubmitMutex|SubmitSpinLock)ProfileData"
    "|((base::)?Mutex::)?(AwaitCommon|Unlock|ReaderUnlock)|((base::)?MutexLock::)?~MutexLock"
    "|(SpinLock::)?(Slow)?Unlock|(SpinLockHolder::)?~SpinLockHolder).*";

std::string Expression(Sampler sampler) {
  if (sampler == Sampler::kSignalHandler) return kSignalHandlers;
  if (sampler == Sampler::kLock) return kLocks;
  return sampler == Sampler::kJemalloc ? absl::StrCat(kAllocators, "|", kJemalloc) : kAllocators;
}

}  // namespace

void SetDropFrames(Profile& profile, Sampler sampler) {
  profile.drop_frames = profile.strings.Intern(Expression(sampler));
  if (sampler == Sampler::kAllocator || sampler == Sampler::kJemalloc) {
    profile.keep_frames = profile.strings.Intern(kGoCallers);
  }
}

}  // namespace profconv::legacy
