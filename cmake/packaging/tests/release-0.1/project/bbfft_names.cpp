// The headers and macros of the bbfft layer that bbfft_program.cpp leaves out.
#include <bbfft/cl/error.hpp>
#include <bbfft/detail/generator_impl.hpp>
#include <bbfft/device_info.hpp>
#include <bbfft/jit_cache.hpp>
#include <bbfft/module_format.hpp>
#include <bbfft/plan.hpp>
#include <bbfft/shared_handle.hpp>
#include <bbfft/user_module.hpp>
#ifdef FFTRIG_HAS_LEVEL_ZERO
#include <bbfft/ze/device.hpp>
#include <bbfft/ze/error.hpp>
#include <bbfft/ze/make_plan.hpp>
#include <bbfft/ze/online_compiler.hpp>

void on_level_zero(bbfft::configuration const& cfg, ze_command_list_handle_t list,
                   ze_context_handle_t context, ze_device_handle_t device, void* data) {
    ZE_CHECK(ZE_RESULT_SUCCESS);
    bbfft::level_zero_plan plan = bbfft::make_plan(cfg, list, context, device);
    plan.execute(data);
    bbfft::get_device_info(device);
    bbfft::ze::create_kernel(bbfft::ze::build_kernel_bundle("", context, device), "name");
}
#endif

// A program may add to the namespace.
namespace bbfft {
struct mine {
    small_batch_configuration small;
    factor2_slm_configuration factored;
    device_info info;
    jit_cache_key key;
    module_format format;
    plan<cl_event> transform;
    shared_handle<module_handle_t> handle;
    user_module callbacks;
};
} // namespace bbfft

int main() try {
    CL_CHECK(CL_INVALID_VALUE);
    return 1;
} catch (bbfft::cl::error const& error) {
    return error.status_code() == CL_INVALID_VALUE ? 0 : 1;
}
