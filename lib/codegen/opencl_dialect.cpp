#include "codegen/dialect.hpp"
#include "core/text.hpp"

namespace fftrig {

namespace {

/// OpenCL 1.2 orders memory within a group alone, so only NVIDIA's devices join passes, by way of
/// their own instructions. The rest lets other compilers read such a kernel.
constexpr char const* counter_functions = R"cl(#ifdef cl_nv_pragma_unroll
uint fftrig_count(global uint* p, uint last) {
  uint old;
  asm volatile("atom.relaxed.gpu.global.inc.u32 %0, [%1], %2;" : "=r"(old) : "l"(p), "r"(last) : "memory");
  return old;
}
void fftrig_fence(void) { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }
void fftrig_await(global uint* p, uint least, uint polls) {
  uint n;
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(n) : "l"(p) : "memory");
  if (n >= least) return;
  for (; n < least; --polls) {
    if (polls == 0) asm volatile("trap;");
    asm volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(n) : "l"(p) : "memory");
  }
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(n) : "l"(p) : "memory");
}
#else
uint fftrig_count(global uint* p, uint last) {
  uint old = atomic_inc(p);
  if (old == last) atomic_xchg(p, 0);
  return old;
}
void fftrig_fence(void) { mem_fence(CLK_GLOBAL_MEM_FENCE); }
void fftrig_await(global uint* p, uint least, uint polls) {
  while (atomic_add(p, 0) < least) {}
  fftrig_fence();
}
#endif
)cl";

class opencl_language final : public dialect {
  public:
    [[nodiscard]] std::string prelude(ir::function const& f) const override {
        bool const joins = std::ranges::count(f.parameters, ir::parameter::kind::counters,
                                              &ir::parameter::what) > 0;
        return concat("#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n",
                      joins ? counter_functions : "");
    }

    [[nodiscard]] std::string conversions() const override {
        return R"(float fftrig_from_f16(uint bits) {
  ushort h = bits;
  return vload_half(0, (private half*)&h);
}
uint fftrig_to_f16(float x) {
  ushort h;
  vstore_half_rte(x, 0, (private half*)&h);
  return h;
}
float fftrig_from_bf16(uint bits) { return as_float(bits << 16); }
uint fftrig_to_bf16(float x) {
  uint bits = as_uint(x);
  return isnan(x) ? 0x7fffu : (bits + 0x7fffu + (bits >> 16 & 1u)) >> 16;
}
)";
    }

    [[nodiscard]] std::string callbacks(std::string const& source) const override {
        // C lets a pointer of another type through with a warning, which is never seen.
        return concat("#pragma clang diagnostic ignored \"-Weverything\"\n#line 1 \"callbacks\"\n",
                      source, '\n', strict_pointers, "\n#line 1 \"generated\"\n");
    }

    [[nodiscard]] std::string opening(ir::function const& f,
                                      std::string const& parameters) const override {
        return concat(
            "kernel __attribute__((reqd_work_group_size(", f.threads, ", 1, 1)))\nvoid ", f.name,
            '(', parameters, ") {\n",
            f.local_elements == 0 ? ""
                                  : concat("  local ", real_type_name(f.fp), 2 * f.lanes, " tile[",
                                           f.local_elements, "];\n"),
            "  uint thread = get_local_id(0), group = get_group_id(0);\n",
            // Lets a driver that compiles at the first launch be made to, with no data.
            // PoCL 3.1 miscompiles a return ahead of barriers, so only lone threads have it.
            f.threads == 1 ? "  if (batch_count == 0) return;\n" : "");
    }

    [[nodiscard]] std::string_view integer(bool wide) const override {
        return wide ? "ulong" : "uint";
    }

    [[nodiscard]] std::string_view qualifier(ir::memory space) const override {
        return space == ir::local_memory ? "local " : "global ";
    }

    [[nodiscard]] std::string pair(std::string const& real_type, std::string const& re,
                                   std::string const& im) const override {
        return concat('(', real_type, "2)(", re, ", ", im, ')');
    }

    /// In place, a work item overwrites global memory that another one read.
    [[nodiscard]] std::string_view barrier() const override {
        return "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";
    }

    [[nodiscard]] std::string_view builtin(ir::builtin which) const override {
        return std::array{"thread", "group",
                          "(uint)get_num_groups(0)"}[static_cast<std::size_t>(which)];
    }

    [[nodiscard]] std::string take_ticket(std::string const& pointer,
                                          std::string const& last) const override {
        return concat("fftrig_count(", pointer, ", ", last, ')');
    }

    [[nodiscard]] std::string use_counter(ir::statement const& s,
                                          std::string const& pointer) const override {
        if (s.what == ir::statement::kind::await) {
            return concat("fftrig_await(", pointer, ", ", s.limit, ", ", ir::most_polls, ");");
        }
        return concat(s.what == ir::statement::kind::signal ? "fftrig_fence(); " : "",
                      "fftrig_count(", pointer, ", ", s.limit, ");");
    }

    [[nodiscard]] std::string load(ir::port const& port, std::string const& /*buffer*/,
                                   std::string const& pointer) const override {
        return concat(port.may_be_unaligned ? "vload2(0, " : "*(", pointer, ')');
    }

    [[nodiscard]] std::string store(ir::port const& port, std::string const& /*buffer*/,
                                    std::string const& pointer,
                                    std::string const& value) const override {
        return port.may_be_unaligned ? concat("vstore2(", value, ", 0, ", pointer, ')')
                                     : concat("*(", pointer, ") = ", value);
    }

    [[nodiscard]] std::string call(std::string const& callback, std::string const& arguments,
                                   bool /*returns*/) const override {
        return concat(callback, '(', arguments, ')');
    }
};

} // namespace

dialect const& opencl_dialect() {
    static constexpr opencl_language instance;
    return instance;
}

} // namespace fftrig
