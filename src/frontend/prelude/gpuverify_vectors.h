// Arithmetic on CUDA's vector types. All are templates, so that a kernel's own versions win.
#pragma once
#pragma clang system_header

// A scalar has no entry here.
template <class V> struct __lockstep_vector {};

#define __LOCKSTEP_VECTOR(S, V, n, ...)                                                            \
  template <> struct __lockstep_vector<V> {                                                        \
    typedef V type;                                                                                \
    typedef S scalar;                                                                              \
    template <class F, class A, class B> static __device__ V zip(F f, const A &a, const B &b) {    \
      return V{__VA_ARGS__};                                                                       \
    }                                                                                              \
    static __device__ V all(S s) { return V{__LOCKSTEP_REPEAT##n(s)}; }                            \
    static __device__ S sum(V v) { return __LOCKSTEP_SUM##n(v); }                                  \
  };
#define __LOCKSTEP_REPEAT2(s) s, s
#define __LOCKSTEP_REPEAT3(s) s, s, s
#define __LOCKSTEP_REPEAT4(s) s, s, s, s
#define __LOCKSTEP_SUM2(v) v.x + v.y
#define __LOCKSTEP_SUM3(v) v.x + v.y + v.z
#define __LOCKSTEP_SUM4(v) v.x + v.y + v.z + v.w
#define __LOCKSTEP_LANE(S, lane) (S) f(a.lane, b.lane)
#define __LOCKSTEP_VECTORS(S, T)                                                                   \
  __LOCKSTEP_VECTOR(S, T##2, 2, __LOCKSTEP_LANE(S, x), __LOCKSTEP_LANE(S, y))                      \
  __LOCKSTEP_VECTOR(S, T##3, 3, __LOCKSTEP_LANE(S, x), __LOCKSTEP_LANE(S, y),                      \
                    __LOCKSTEP_LANE(S, z))                                                         \
  __LOCKSTEP_VECTOR(S, T##4, 4, __LOCKSTEP_LANE(S, x), __LOCKSTEP_LANE(S, y),                      \
                    __LOCKSTEP_LANE(S, z), __LOCKSTEP_LANE(S, w))
__LOCKSTEP_VECTORS(signed char, char)
__LOCKSTEP_VECTORS(unsigned char, uchar)
__LOCKSTEP_VECTORS(short, short)
__LOCKSTEP_VECTORS(unsigned short, ushort)
__LOCKSTEP_VECTORS(int, int)
__LOCKSTEP_VECTORS(unsigned int, uint)
__LOCKSTEP_VECTORS(long, long)
__LOCKSTEP_VECTORS(unsigned long, ulong)
__LOCKSTEP_VECTORS(float, float)
__LOCKSTEP_VECTORS(double, double)

#define __LOCKSTEP_ON_VECTORS                                                                      \
  template <class V, class T = __lockstep_vector<V>, class S = typename T::scalar> __device__
#define __LOCKSTEP_SCALAR typename __lockstep_vector<V>::scalar
#define __LOCKSTEP_BINARY(name, expression)                                                        \
  __LOCKSTEP_ON_VECTORS V name(V a, V b) {                                                         \
    return T::zip([](S x, S y) { return expression; }, a, b);                                      \
  }
#define __LOCKSTEP_UNARY(name, expression)                                                         \
  __LOCKSTEP_ON_VECTORS V name(V a) {                                                              \
    return T::zip([](S x, S) { return expression; }, a, a);                                        \
  }
#define __LOCKSTEP_OPERATOR(op)                                                                    \
  __LOCKSTEP_BINARY(operator op, x op y)                                                           \
  __LOCKSTEP_ON_VECTORS V operator op(V a, __LOCKSTEP_SCALAR b) { return a op T::all(b); }         \
  __LOCKSTEP_ON_VECTORS V operator op(__LOCKSTEP_SCALAR a, V b) { return T::all(a) op b; }         \
  __LOCKSTEP_ON_VECTORS void operator op##=(V &a, V b) { a = a op b; }                             \
  __LOCKSTEP_ON_VECTORS void operator op##=(V &a, __LOCKSTEP_SCALAR b) { a = a op b; }
__LOCKSTEP_OPERATOR(+)
__LOCKSTEP_OPERATOR(-)
__LOCKSTEP_OPERATOR(*)
__LOCKSTEP_OPERATOR(/)
__LOCKSTEP_UNARY(operator-, -x)
__LOCKSTEP_UNARY(abs, abs(x))
__LOCKSTEP_UNARY(fabs, fabs(x))
__LOCKSTEP_UNARY(floorf, floorf(x))
__LOCKSTEP_UNARY(fracf, x - floorf(x))
__LOCKSTEP_BINARY(min, min(x, y))
__LOCKSTEP_BINARY(max, max(x, y))
__LOCKSTEP_BINARY(fminf, fminf(x, y))
__LOCKSTEP_BINARY(fmaxf, fmaxf(x, y))
__LOCKSTEP_BINARY(fmodf, fmodf(x, y))

#define __LOCKSTEP_OVERRIDABLE template <class = void> __device__
__LOCKSTEP_OVERRIDABLE float saturate(float x) { return __saturatef(x); }
__LOCKSTEP_OVERRIDABLE float fracf(float x) { return x - floorf(x); }
__LOCKSTEP_OVERRIDABLE float lerp(float a, float b, float t) { return a + t * (b - a); }
__LOCKSTEP_OVERRIDABLE float clamp(float x, float a, float b) { return fmaxf(a, fminf(x, b)); }
__LOCKSTEP_OVERRIDABLE int clamp(int x, int a, int b) { return max(a, min(x, b)); }
__LOCKSTEP_OVERRIDABLE unsigned clamp(unsigned x, unsigned a, unsigned b) {
  return max(a, min(x, b));
}
__LOCKSTEP_OVERRIDABLE float smoothstep(float a, float b, float x) {
  const float t = clamp((x - a) / (b - a), 0.0f, 1.0f);
  return t * t * (3 - 2 * t);
}
__LOCKSTEP_ON_VECTORS V lerp(V a, V b, __LOCKSTEP_SCALAR t) { return a + t * (b - a); }
__LOCKSTEP_ON_VECTORS V clamp(V x, V a, V b) { return max(a, min(x, b)); }
__LOCKSTEP_ON_VECTORS V clamp(V x, __LOCKSTEP_SCALAR a, __LOCKSTEP_SCALAR b) {
  return clamp(x, T::all(a), T::all(b));
}
__LOCKSTEP_ON_VECTORS V smoothstep(V a, V b, V x) {
  const V t = clamp((x - a) / (b - a), 0, 1);
  return t * t * (3 - 2 * t);
}
__LOCKSTEP_ON_VECTORS S dot(V a, V b) { return T::sum(a * b); }
__LOCKSTEP_ON_VECTORS S length(V a) { return sqrt(dot(a, a)); }
__LOCKSTEP_ON_VECTORS V normalize(V a) { return a * rsqrt(dot(a, a)); }
__LOCKSTEP_ON_VECTORS V reflect(V a, V normal) { return a - 2 * dot(a, normal) * normal; }
__LOCKSTEP_OVERRIDABLE float3 cross(float3 a, float3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Vectors from one scalar, or from a vector that is cut short or extended.
#define __LOCKSTEP_CONVERSIONS(S, T, From)                                                         \
  __LOCKSTEP_OVERRIDABLE T##2 make_##T##2(From##2 a) { return {(S)a.x, (S)a.y}; }                  \
  __LOCKSTEP_OVERRIDABLE T##2 make_##T##2(From##3 a) { return {(S)a.x, (S)a.y}; }                  \
  __LOCKSTEP_OVERRIDABLE T##3 make_##T##3(From##2 a, S z = 0) { return {(S)a.x, (S)a.y, z}; }      \
  __LOCKSTEP_OVERRIDABLE T##3 make_##T##3(From##3 a) { return {(S)a.x, (S)a.y, (S)a.z}; }          \
  __LOCKSTEP_OVERRIDABLE T##3 make_##T##3(From##4 a) { return {(S)a.x, (S)a.y, (S)a.z}; }          \
  __LOCKSTEP_OVERRIDABLE T##4 make_##T##4(From##3 a, S w = 0) {                                    \
    return {(S)a.x, (S)a.y, (S)a.z, w};                                                            \
  }                                                                                                \
  __LOCKSTEP_OVERRIDABLE T##4 make_##T##4(From##4 a) { return {(S)a.x, (S)a.y, (S)a.z, (S)a.w}; }
#define __LOCKSTEP_MAKE(S, T)                                                                      \
  __LOCKSTEP_OVERRIDABLE T##2 make_##T##2(S s) { return {s, s}; }                                  \
  __LOCKSTEP_OVERRIDABLE T##3 make_##T##3(S s) { return {s, s, s}; }                               \
  __LOCKSTEP_OVERRIDABLE T##4 make_##T##4(S s) { return {s, s, s, s}; }                            \
  __LOCKSTEP_CONVERSIONS(S, T, int)                                                                \
  __LOCKSTEP_CONVERSIONS(S, T, uint) __LOCKSTEP_CONVERSIONS(S, T, float)
__LOCKSTEP_MAKE(int, int)
__LOCKSTEP_MAKE(unsigned int, uint)
__LOCKSTEP_MAKE(float, float)
