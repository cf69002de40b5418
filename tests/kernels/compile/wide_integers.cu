// RUN: %lockstep compile %s --device nvrtc --device sim
// RUN: %lockstep compile %s --device nvrtc -- --device-int128

__global__ void k(unsigned long long *data) { *data = (unsigned __int128)data[1] * data[2] >> 64; }
