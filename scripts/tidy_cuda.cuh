// Intrinsics of nvcc that clang's CUDA headers lack, declared so that clang-tidy can parse their callers.
#pragma once
#pragma clang system_header

template <class T, class Value>
__device__ void __stcs(T* address, Value value);
template <class T, class Value>
__device__ void __stcg(T* address, Value value);
template <class T>
__device__ T __ldca(const T* address);
template <class T>
__device__ T __ldlu(const T* address);
