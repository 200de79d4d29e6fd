#include "codegen/cuda_callbacks.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

namespace fftrig {

char const* const opencl_c_on_cuda = R"(namespace opencl_c {
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;
struct half { ushort bits; };
template <class T> struct fftrig_lane { typedef T type; };
template <> struct fftrig_lane<char> { typedef signed char type; };
template <class T, int N> struct fftrig_vector;
template <class T, int N> struct fftrig_parts;
#define FFTRIG_PARTS(N, ...) template <class T> struct fftrig_parts<T, N> { union { T s[N + N % 2]; __VA_ARGS__; }; };
FFTRIG_PARTS(2, struct { T s0, s1; }; struct { T x, y; }; struct { T lo, hi; })
FFTRIG_PARTS(3, struct { T s0, s1, s2; }; struct { T x, y, z; })
FFTRIG_PARTS(4, struct { T s0, s1, s2, s3; }; struct { T x, y, z, w; })
FFTRIG_PARTS(8, struct { T s0, s1, s2, s3, s4, s5, s6, s7; })
FFTRIG_PARTS(16, struct { T s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sa, sb, sc, sd, se, sf; })
template <class T> constexpr int fftrig_width = 1;
template <class T, int N> constexpr int fftrig_width<fftrig_vector<T, N>> = N;
template <class T> constexpr T fftrig_at(T v, int) { return v; }
template <class T, int N> constexpr T fftrig_at(fftrig_vector<T, N> v, int i) { return v.s[i]; }
#define FFTRIG_EACH(R, N, value) { R r(0); for (int k = 0; k < N; ++k) r.s[k] = value; return r; }
template <class T, int N> struct alignas((N + N % 2) * sizeof(T)) fftrig_vector : fftrig_parts<T, N> {
  typedef fftrig_vector V;
  fftrig_vector() = default;
  constexpr fftrig_vector(T v) : fftrig_parts<T, N>{} { for (int k = 0; k < N; ++k) this->s[k] = v; }
  template <class A, class B, class... C> constexpr fftrig_vector(A a, B b, C... c) : fftrig_parts<T, N>{} {
    static_assert(((fftrig_width<A> + fftrig_width<B>) + ... + fftrig_width<C>) == N, "wrong number of components");
    int n = 0;
    put(n, a), put(n, b), (put(n, c), ...);
  }
  template <class A> constexpr void put(int& n, A a) { for (int k = 0; k < fftrig_width<A>; ++k) this->s[n++] = fftrig_at(a, k); }
  constexpr V operator-() const FFTRIG_EACH(V, N, -this->s[k])
#define FFTRIG_OPERATOR(op) \
  friend constexpr V operator op(V a, V b) FFTRIG_EACH(V, N, a.s[k] op b.s[k]) \
  V& operator op##=(V b) { return *this = *this op b; }
  FFTRIG_OPERATOR(+) FFTRIG_OPERATOR(-) FFTRIG_OPERATOR(*) FFTRIG_OPERATOR(/) FFTRIG_OPERATOR(%)
  FFTRIG_OPERATOR(&) FFTRIG_OPERATOR(|) FFTRIG_OPERATOR(^) FFTRIG_OPERATOR(<<) FFTRIG_OPERATOR(>>)
};
template <class T, bool saturate, bool nearest, class U> constexpr T fftrig_convert(U u) {
  constexpr bool from_real = U(0.5) != 0;
  if constexpr (nearest && from_real && T(0.5) == 0) u = rint(u);
  if constexpr (saturate) {
    constexpr T high = ~0UL >> (64 - 8 * sizeof(T) + (T(-1) < T(1))), low = T(~high);
    if constexpr (from_real) return u != u ? 0 : u <= U(low) ? low : u >= U(high) ? high : T(u);
    else return u < U(1) ? (long(u) < long(low) ? low : T(u)) : ulong(u) > ulong(high) ? high : T(u);
  } else return T(u);
}
template <class R, class U> R fftrig_as(U u) {
  static_assert(sizeof(R) == sizeof(U), "the sizes differ");
  union { U from; R to; } both = {u};
  return both.to;
}
#define FFTRIG_WIDTHS(F, ...) F(2, __VA_ARGS__) F(3, __VA_ARGS__) F(4, __VA_ARGS__) F(8, __VA_ARGS__) F(16, __VA_ARGS__)
#define FFTRIG_VECTOR(N, T) typedef fftrig_vector<fftrig_lane<T>::type, N> T##N; \
  template <class U> auto as_##T##N(U u) { return fftrig_as<T##N>(u); }
#define FFTRIG_CONVERT(N, T, how, ...) template <class U> constexpr auto convert_##T##N##how(fftrig_vector<U, N> v) \
  FFTRIG_EACH(T##N, N, (fftrig_convert<fftrig_lane<T>::type, __VA_ARGS__>(v.s[k])))
#define FFTRIG_CONVERTS(T, how, ...) FFTRIG_WIDTHS(FFTRIG_CONVERT, T, how, __VA_ARGS__) \
  template <class U> constexpr auto convert_##T##how(U u) { return fftrig_convert<fftrig_lane<T>::type, __VA_ARGS__>(u); }
#define FFTRIG_TYPE(T) FFTRIG_WIDTHS(FFTRIG_VECTOR, T) FFTRIG_CONVERTS(T, , false, false) \
  template <class U> auto as_##T(U u) { return fftrig_as<fftrig_lane<T>::type>(u); }
#define FFTRIG_INTEGER(T) FFTRIG_TYPE(T) FFTRIG_CONVERTS(T, _sat, true, false) \
  FFTRIG_CONVERTS(T, _rte, false, true) FFTRIG_CONVERTS(T, _sat_rte, true, true)
FFTRIG_TYPE(float) FFTRIG_TYPE(double) FFTRIG_INTEGER(char) FFTRIG_INTEGER(uchar) FFTRIG_INTEGER(short)
FFTRIG_INTEGER(ushort) FFTRIG_INTEGER(int) FFTRIG_INTEGER(uint) FFTRIG_INTEGER(long) FFTRIG_INTEGER(ulong)
inline float vload_half(size_t i, half const* p) { float v; asm("cvt.f32.f16 %0, %1;" : "=f"(v) : "h"(p[i].bits)); return v; }
#define FFTRIG_LOADS(N, ...) \
  template <class T, class V = fftrig_vector<typename fftrig_lane<T>::type, N>> V vload##N(size_t i, T const* p) FFTRIG_EACH(V, N, p[N * i + k]) \
  template <class T, class U> void vstore##N(fftrig_vector<T, N> v, size_t i, U* p) { for (int k = 0; k < N; ++k) p[N * i + k] = v.s[k]; } \
  template <class V = float##N> V vload_half##N(size_t i, half const* p) FFTRIG_EACH(V, N, vload_half(N * i + k, p)) \
  template <class V = float##N> V vloada_half##N(size_t i, half const* p) { return vload_half##N<V>(0, p + (N + N % 2) * i); }
FFTRIG_WIDTHS(FFTRIG_LOADS, )
#define FFTRIG_HALF_STORE(N, how) \
  template <class T> void vstore_half##N##how(fftrig_vector<T, N> v, size_t i, half* p) { for (int k = 0; k < N; ++k) vstore_half##how(v.s[k], N * i + k, p); } \
  template <class T> void vstorea_half##N##how(fftrig_vector<T, N> v, size_t i, half* p) { vstore_half##N##how(v, 0, p + (N + N % 2) * i); }
#define FFTRIG_HALF_STORES(how, rounding) \
  inline void vstore_half##how(float v, size_t i, half* p) { asm("cvt." #rounding ".f16.f32 %0, %1;" : "=h"(p[i].bits) : "f"(v)); } \
  inline void vstore_half##how(double v, size_t i, half* p) { asm("cvt." #rounding ".f16.f64 %0, %1;" : "=h"(p[i].bits) : "d"(v)); } \
  FFTRIG_WIDTHS(FFTRIG_HALF_STORE, how)
FFTRIG_HALF_STORES(, rn) FFTRIG_HALF_STORES(_rte, rn) FFTRIG_HALF_STORES(_rtz, rz)
FFTRIG_HALF_STORES(_rtp, rp) FFTRIG_HALF_STORES(_rtn, rm)
template <class T, int N> constexpr T dot(fftrig_vector<T, N> a, fftrig_vector<T, N> b) {
  T sum = a.s[0] * b.s[0];
  for (int k = 1; k < N; ++k) sum += a.s[k] * b.s[k];
  return sum;
}
template <class T, int N> T length(fftrig_vector<T, N> a) { return N == 2 ? hypot(a.s0, a.s1) : sqrt(dot(a, a)); }
template <class T> T mad(T a, T b, T c) { return a * b + c; }
template <class T> T clamp(T v, T low, T high) { return min(max(v, low), high); }
template <class T> T sincos(T angle, T* c) { *c = cos(angle); return sin(angle); }
template <class T> T atomic_add(T volatile* p, typename fftrig_lane<T>::type v) { return atomicAdd((T*)p, v); }
template <class T> T atomic_inc(T volatile* p) { return atomic_add(p, 1); }
#define M_PI 3.14159265358979323846
#define M_PI_F 3.14159265358979323846f
#define NAN __int_as_float(0x7fc00000)
#define INFINITY __int_as_float(0x7f800000)
}
template <class T> T fftrig_to_user(T v) { return v; }
inline opencl_c::float2 fftrig_to_user(float2 v) { return {v.x, v.y}; }
inline opencl_c::double2 fftrig_to_user(double2 v) { return {v.x, v.y}; }
inline opencl_c::float2* fftrig_to_user(float2* p) { return (opencl_c::float2*)p; }
inline opencl_c::double2* fftrig_to_user(double2* p) { return (opencl_c::double2*)p; }
template <class T> T fftrig_from_user(T v) { return v; }
inline float2 fftrig_from_user(opencl_c::float2 v) { return {v.x, v.y}; }
inline double2 fftrig_from_user(opencl_c::double2 v) { return {v.x, v.y}; }
#define FFTRIG_CALL(name) [](auto... a) { return opencl_c::name(fftrig_to_user(a)...); }
)";

namespace {

bool is_word_character(char c) {
    return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/// Words, comments and single characters, which together are the source again.
std::vector<std::string_view> tokens_of(std::string_view source) {
    std::vector<std::string_view> tokens;
    while (!source.empty()) {
        std::size_t size = 1;
        if (source.starts_with("//")) {
            size = source.find('\n');
        } else if (source.starts_with("/*")) {
            size = std::min(source.find("*/", 2), source.size()) + 2;
        } else if (is_word_character(source.front())) {
            size = static_cast<std::size_t>(
                std::find_if_not(source.begin(), source.end(), is_word_character) - source.begin());
        }
        tokens.push_back(source.substr(0, size));
        source.remove_prefix(tokens.back().size());
    }
    return tokens;
}

bool is_blank(std::string_view token) {
    return token.starts_with("//") || token.starts_with("/*") ||
           token.find_first_not_of(" \t\r\n\\") == std::string_view::npos;
}

bool is_type_name(std::string_view token) {
    return is_word_character(token.front()) && (token.front() < '0' || token.front() > '9');
}

/// Whether the parenthesis at `open` holds a comma of its own.
bool holds_list(std::vector<std::string_view*> const& code, std::size_t open) {
    int depth = 0;
    for (std::size_t i = open; i < code.size(); ++i) {
        depth += static_cast<int>(*code[i] == "(") - static_cast<int>(*code[i] == ")");
        if (depth == 0 || (depth == 1 && *code[i] == ",")) {
            return depth == 1;
        }
    }
    return false;
}

} // namespace

std::string translate_to_cuda(std::string const& source) {
    std::vector<std::string_view> tokens = tokens_of(source);
    std::vector<std::string_view*> code;
    for (std::string_view& token : tokens) {
        if (!is_blank(token)) {
            code.push_back(&token);
        }
    }
    for (std::size_t i = 0; i < code.size(); ++i) {
        std::string_view const bare = code[i]->starts_with("__") ? code[i]->substr(2) : *code[i];
        if (bare == "global" || bare == "private" || bare == "restrict") {
            *code[i] = " ";
        } else if (bare == "constant") {
            *code[i] = "const";
        }
        // C++ reads (T)(a, b) as a cast of b alone, and T(a, b) as meant. T may be the user's own
        // name for a vector, so every such cast is rewritten, but not `if (x) (a, b)` or a call.
        bool const follows_word = i > 0 && is_word_character(code[i - 1]->back()) &&
                                  *code[i - 1] != "return" &&
                                  code[i - 1]->data() + code[i - 1]->size() == code[i]->data();
        bool const follows_keyword = i > 0 && (*code[i - 1] == "if" || *code[i - 1] == "while");
        if (i + 3 < code.size() && *code[i] == "(" && is_type_name(*code[i + 1]) &&
            *code[i + 2] == ")" && *code[i + 3] == "(" && !follows_word && !follows_keyword &&
            holds_list(code, i + 3)) {
            *code[i] = *code[i + 2] = " ";
        }
    }
    std::string translated;
    for (std::string_view const token : tokens) {
        translated += token;
    }
    return translated;
}

} // namespace fftrig
