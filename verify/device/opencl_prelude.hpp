#pragma once

namespace fftrig::verify {

/// Makes the source that `device::compile` takes into OpenCL C.
inline constexpr char const* opencl_prelude = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#define KERNEL kernel void
#define FUNCTION
#define GLOBAL global
#define ITEM ((u64)get_global_id(0))
typedef ulong u64;
)";

} // namespace fftrig::verify
