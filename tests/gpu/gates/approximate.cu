// Planted faults for the PTX gate. Each kernel must be rejected.
__global__ void approximate(float *x) { *x = __logf(*x); }
__global__ void loosely_divided(float *x) { asm("div.full.f32 %0, %0, %0;" : "+f"(*x)); }
__global__ void flushed(float *x) { asm("add.rn.ftz.f32 %0, %0, %0;" : "+f"(*x)); }
__global__ void free_to_fuse(double *x) { asm("mul.f64 %0, %0, %0;" : "+d"(*x)); }
__global__ void rounded_down(double *x) { *x = __dadd_rd(*x, 0.1); }
