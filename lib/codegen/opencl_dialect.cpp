#include "codegen/dialect.hpp"
#include "core/text.hpp"

namespace fftrig {

namespace {

class opencl_language final : public dialect {
  public:
    [[nodiscard]] std::string prelude(ir::function const& f) const override {
        bool const joins = std::ranges::count(f.parameters, ir::parameter::kind::counters,
                                              &ir::parameter::what) > 0;
        return concat("#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n",
                      joins ? "uint fftrig_take_ticket(global uint* next, uint last) {\n"
                              "  uint mine = atomic_inc(next);\n"
                              "  if (mine == last) atomic_xchg(next, 0);\n"
                              "  return mine;\n}\n"
                            : "");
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
        return concat("fftrig_take_ticket(", pointer, ", ", last, ')');
    }

    /// OpenCL C cannot fail a launch, so its wait has no bound. No OpenCL device joins passes.
    [[nodiscard]] std::string use_counter(ir::statement const& s,
                                          std::string const& pointer) const override {
        constexpr char const* fence = "mem_fence(CLK_GLOBAL_MEM_FENCE)";
        if (s.what == ir::statement::kind::await) {
            return concat("while (atomic_add(", pointer, ", 0) < ", s.limit, ") {} ", fence, ';');
        }
        return concat(fence, "; if (atomic_inc(", pointer, ") == ", s.limit, ") atomic_xchg(",
                      pointer, ", 0);");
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
