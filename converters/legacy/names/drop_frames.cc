#include "converters/legacy/names/drop_frames.h"

#include <set>
#include <string>
#include <vector>

#include "absl/strings/match.h"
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
constexpr char kGoCallers[] =
    R"(runtime\.(panic|gopanic|Goexit|reflectcall|call[0-9]*|(asm)?cgocall|cgocallback(g1?)?))"
    R"((\.abi0)?)";

// The entry points, with the prefixes that static builds and Rust's give them, and all that they
// jump to: a tail call leaves no frame of the entry point. The last part is a clone's suffix.
constexpr char kJemalloc[] =
    "(_rjem_|je_).*|([mrx]allocx|smallocx_.*|aligned_alloc|reallocarray|malloc_default|batch_alloc"
    "|__libc_(calloc|realloc|memalign|p?valloc)|do_rallocx|do_realloc_nonnull_zero|handleOOM"
    "|imalloc(_body|_fastpath|_sample)?|i[rx]allocx_prof(_sample)?|irealloc_prof(_sample)?"
    "|prof_(backtrace(_impl)?|tctx_create|alloc_prep)|_Zn[wa][mj].*"
    "|(void\\* )?(newImpl|alignedNewImpl|fallbackNewImpl|fallback_impl)(<.*>)?)([. ].*)?";

constexpr char kLocks[] =
    "((base::)?(RecordLock|SubmitMutex|SubmitSpinLock)ProfileData"
    "|((base::)?Mutex::)?(AwaitCommon|Unlock|ReaderUnlock)|((base::)?MutexLock::)?~MutexLock"
    "|(SpinLock::)?(Slow)?Unlock|(SpinLockHolder::)?~SpinLockHolder).*";

// An expression that matches the name, in every viewer's dialect.
std::string Literal(absl::string_view name) {
  std::string literal;
  for (const char c : name) {
    if (absl::StrContains(R"(\.+*?()|[]{}^$)", c)) literal += '\\';
    literal += c;
  }
  return literal;
}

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

void KeepRuntimeCallers(Profile& profile) {
  if (profile.keep_frames == 0 || profile.functions.empty()) return;
  std::set<absl::string_view> callers;
  std::vector<absl::string_view> run;
  for (size_t i = 0; i < profile.samples.size(); ++i) {
    bool calls_program = false;
    run.clear();
    for (const LocationId location : profile.samples.stack(i)) {
      for (const Line& line : profile.locations.lines(location)) {
        const absl::string_view name = profile.strings[profile.functions[line.function].name];
        if (!absl::StartsWith(name, "runtime.")) {
          callers.insert(run.begin(), run.end());
          run.clear();
          calls_program = true;
        } else if (calls_program) {
          run.push_back(name);
        }
      }
    }
  }
  if (callers.empty()) return;
  std::string expression = kGoCallers;
  for (const absl::string_view name : callers) {
    // Viewers match what precedes a parenthesis.
    absl::StrAppend(&expression, "|", Literal(name.substr(0, name.find('('))));
  }
  profile.keep_frames = profile.strings.Intern(expression);
}

}  // namespace profconv::legacy
