#pragma once

#include "fftrig/bad_configuration.hpp"
#include "fftrig/cl/api.hpp"
#include "fftrig/jit_cache.hpp"
#include "fftrig/plan.hpp"
#include "fftrig/plan_options.hpp"
#include "fftrig/transform_spec.hpp"

#include <vector>

namespace fftrig {

/// Runs on `cl_mem` buffers or, through `void*`, on SVM or USM pointers. The caller releases the
/// event that `execute` returns.
class opencl_plan : public plan<cl_event> {
  public:
    using plan::execute;
    using plan::plan;
    using plan::set_user_data;
    using plan::set_workspace;

    cl_event execute(cl_mem in, cl_mem out, std::vector<cl_event> const& wait_for = {});
    cl_event execute(cl_mem in, cl_mem out, cl_event wait_for) {
        return execute(in, out, std::vector<cl_event>{wait_for});
    }
    cl_event execute(cl_mem inout, std::vector<cl_event> const& wait_for = {}) {
        return execute(inout, inout, wait_for);
    }
    cl_event execute(cl_mem inout, cl_event wait_for) { return execute(inout, inout, wait_for); }

    void set_workspace(cl_mem workspace);
    void set_user_data(cl_mem user);
};

/// The plan retains the queue. Throws `bad_configuration` or `cl::error`.
opencl_plan make_plan(configuration const& cfg, cl_command_queue queue, jit_cache* cache = nullptr);
opencl_plan make_plan(configuration const& cfg, cl_command_queue queue, cl_context context,
                      cl_device_id device, jit_cache* cache = nullptr);
opencl_plan make_plan(configuration const& cfg, cl_command_queue queue,
                      plan_options const& options);

/// Puts the kernels of all these transforms into the cache, on all cores. With a null cache they
/// go to the disk cache alone. Throws as `make_plan` does, once the other kernels are stored.
void warm_cache(transform_list const& transforms, cl_command_queue queue, jit_cache* cache);
inline void warm_cache(std::vector<configuration> const& cfgs, cl_command_queue queue,
                       jit_cache* cache) {
    warm_cache(transform_list(cfgs), queue, cache);
}

} // namespace fftrig
