#pragma once

// Without a version the Khronos headers print a notice in every user's build.
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <CL/cl.h>
