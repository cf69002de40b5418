// Texture and surface references, which CUDA 12 no longer has.
#pragma once
#pragma clang system_header

template <class T, int Shape = cudaTextureType1D, cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture {
  unsigned long long __handle;
};
template <class T, int Shape = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) surface {
  unsigned long long __handle;
};

template <class Result, class... Arguments> __device__ Result __lockstep_texel(Arguments...);
template <class Surface> __device__ char *__lockstep_surface(Surface, int xBytes, int y, int z);

// The type that a fetch gives.
template <class T, cudaTextureReadMode Mode> struct __lockstep_fetched {
  typedef T type;
};
template <class T> struct __lockstep_fetched<T, cudaReadModeNormalizedFloat> {
  typedef float type;
};
template <class T> struct __lockstep_gathered {
  typedef float4 type;
};
#define __LOCKSTEP_NORMALISED(T, n)                                                                \
  template <> struct __lockstep_fetched<T##n, cudaReadModeNormalizedFloat> {                       \
    typedef float##n type;                                                                         \
  };
#define __LOCKSTEP_GATHERED(From, T)                                                               \
  template <> struct __lockstep_gathered<From> {                                                   \
    typedef T##4 type;                                                                             \
  };
#define __LOCKSTEP_TEXELS(Scalar, T)                                                               \
  __LOCKSTEP_NORMALISED(T, 1)                                                                      \
  __LOCKSTEP_NORMALISED(T, 2)                                                                      \
  __LOCKSTEP_NORMALISED(T, 4)                                                                      \
  __LOCKSTEP_GATHERED(Scalar, T)                                                                   \
  __LOCKSTEP_GATHERED(T##1, T) __LOCKSTEP_GATHERED(T##2, T) __LOCKSTEP_GATHERED(T##4, T)
__LOCKSTEP_TEXELS(char, char)
__LOCKSTEP_TEXELS(unsigned char, uchar)
__LOCKSTEP_TEXELS(short, short)
__LOCKSTEP_TEXELS(unsigned short, ushort)
__LOCKSTEP_TEXELS(int, int)
__LOCKSTEP_TEXELS(unsigned int, uint)

// The number keeps apart the results of different functions.
#define __LOCKSTEP_FETCH(name, number)                                                             \
  template <class T, int Shape, cudaTextureReadMode Mode, class... Coordinates>                    \
  __device__ typename __lockstep_fetched<T, Mode>::type name(texture<T, Shape, Mode> from,         \
                                                             Coordinates... at) {                  \
    return __lockstep_texel<typename __lockstep_fetched<T, Mode>::type>(from, number, at...);      \
  }
__LOCKSTEP_FETCH(tex1Dfetch, 0)
__LOCKSTEP_FETCH(tex1D, 1)
__LOCKSTEP_FETCH(tex2D, 1)
__LOCKSTEP_FETCH(tex3D, 1)
__LOCKSTEP_FETCH(tex1DLayered, 1)
__LOCKSTEP_FETCH(tex2DLayered, 1)
__LOCKSTEP_FETCH(texCubemap, 1)
__LOCKSTEP_FETCH(texCubemapLayered, 1)
__LOCKSTEP_FETCH(tex1DLod, 2)
__LOCKSTEP_FETCH(tex2DLod, 2)
__LOCKSTEP_FETCH(tex3DLod, 2)
__LOCKSTEP_FETCH(tex1DLayeredLod, 2)
__LOCKSTEP_FETCH(tex2DLayeredLod, 2)
__LOCKSTEP_FETCH(texCubemapLod, 2)
__LOCKSTEP_FETCH(texCubemapLayeredLod, 2)
__LOCKSTEP_FETCH(tex1DGrad, 3)
__LOCKSTEP_FETCH(tex2DGrad, 3)
__LOCKSTEP_FETCH(tex3DGrad, 3)
__LOCKSTEP_FETCH(tex1DLayeredGrad, 3)
__LOCKSTEP_FETCH(tex2DLayeredGrad, 3)

template <class T, int Shape, cudaTextureReadMode Mode>
__device__ auto tex2Dgather(texture<T, Shape, Mode> from, float x, float y, int component = 0) ->
    typename __lockstep_gathered<typename __lockstep_fetched<T, Mode>::type>::type {
  return __lockstep_texel<decltype(tex2Dgather(from, x, y))>(from, 4, x, y, component);
}

#define __LOCKSTEP_SURFACE(name, y, z, ...)                                                        \
  template <class T, int Shape>                                                                    \
  __device__ void name##write(T value, surface<void, Shape> to, __VA_ARGS__,                       \
                              cudaSurfaceBoundaryMode = cudaBoundaryModeTrap) {                    \
    *(T *)__lockstep_surface(to, x, y, z) = value;                                                 \
  }                                                                                                \
  template <class T, int Shape>                                                                    \
  __device__ T name##read(surface<void, Shape> from, __VA_ARGS__,                                  \
                          cudaSurfaceBoundaryMode = cudaBoundaryModeTrap) {                        \
    return *(T *)__lockstep_surface(from, x, y, z);                                                \
  }                                                                                                \
  template <class T, int Shape>                                                                    \
  __device__ void name##read(T *value, surface<void, Shape> from, __VA_ARGS__,                     \
                             cudaSurfaceBoundaryMode = cudaBoundaryModeTrap) {                     \
    *value = *(T *)__lockstep_surface(from, x, y, z);                                              \
  }
__LOCKSTEP_SURFACE(surf1D, 0, 0, int x)
__LOCKSTEP_SURFACE(surf2D, row, 0, int x, int row)
__LOCKSTEP_SURFACE(surf3D, row, slice, int x, int row, int slice)
__LOCKSTEP_SURFACE(surf1DLayered, layer, 0, int x, int layer)
__LOCKSTEP_SURFACE(surf2DLayered, row, layer, int x, int row, int layer)
