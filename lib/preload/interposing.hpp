#pragma once

#include <array>
#include <cstdint>
#include <tuple>

// This library defines the functions of FFTW and cuFFT, so the dynamic loader calls it first.
namespace fftrig::preload {

/// The function that the program would have got. It ends the process if there is none.
void* real_function(char const* name);

/// A library may call its own public functions, and only the program's calls count.
class call_scope {
  public:
    call_scope() { ++depth_; }
    call_scope(call_scope const&) = delete;
    call_scope& operator=(call_scope const&) = delete;
    ~call_scope() { --depth_; }

    [[nodiscard]] static bool is_outermost() { return depth_ == 1; }

  private:
    static inline thread_local int depth_ = 0;
};

/// On x86-64 and AArch64, each integer or pointer argument takes one word, and a callee ignores
/// further ones. So one signature can pass on the arguments of any such function.
using word = std::uintptr_t;
using words = std::array<word, 14>;

inline word call_with(void* function, words const& arguments) {
    return std::apply(
        [&](auto... each) {
            return reinterpret_cast<word (*)(decltype(each)...)>(function)(each...);
        },
        arguments);
}

} // namespace fftrig::preload

#define FFTRIG_WORDS                                                                               \
    word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k,        \
        word l, word m, word n

/// Defines the function `name`, which calls `handler(real, arguments, ...)`.
#define FFTRIG_INTERPOSE(name, handler, ...)                                                       \
    word interposed_##name(FFTRIG_WORDS) __asm__(#name);                                           \
    word interposed_##name(FFTRIG_WORDS) {                                                         \
        static void* const real = real_function(#name);                                            \
        call_scope const scope;                                                                    \
        return handler(real, {a, b, c, d, e, f, g, h, i, j, k, l, m, n}, __VA_ARGS__);             \
    }
