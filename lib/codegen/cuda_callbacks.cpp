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
template <class T> struct same { typedef T type; };
template <class T> struct alignas(2 * sizeof(T)) vec2 {
  union { T x, s0; };
  union { T y, s1; };
  vec2() = default;
  constexpr vec2(T v) : x(v), y(v) {}
  constexpr vec2(T a, T b) : x(a), y(b) {}
  vec2 operator-() const { return vec2(-x, -y); }
#define FFTRIG_OPERATOR(op) \
  friend vec2 operator op(vec2 a, vec2 b) { return vec2(a.x op b.x, a.y op b.y); } \
  vec2& operator op##=(vec2 b) { return *this = *this op b; }
  FFTRIG_OPERATOR(+) FFTRIG_OPERATOR(-) FFTRIG_OPERATOR(*) FFTRIG_OPERATOR(/)
};
typedef vec2<float> float2;
typedef vec2<double> double2;
typedef vec2<short> short2;
typedef vec2<int> int2;
template <class T> float2 convert_float2(vec2<T> v) { return float2(v.x, v.y); }
template <class T> double2 convert_double2(vec2<T> v) { return double2(v.x, v.y); }
template <class T> vec2<T> vload2(size_t i, T const* p) { return vec2<T>(p[2 * i], p[2 * i + 1]); }
template <class T> void vstore2(vec2<T> v, size_t i, T* p) { p[2 * i] = v.x; p[2 * i + 1] = v.y; }
template <class T> T dot(vec2<T> a, vec2<T> b) { return a.x * b.x + a.y * b.y; }
template <class T> T length(vec2<T> a) { return hypot(a.x, a.y); }
template <class T> T mad(T a, T b, T c) { return a * b + c; }
template <class T> T clamp(T v, T low, T high) { return min(max(v, low), high); }
template <class T> T sincos(T angle, T* c) { *c = cos(angle); return sin(angle); }
template <class T> T atomic_add(T volatile* p, typename same<T>::type v) { return atomicAdd((T*)p, v); }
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
