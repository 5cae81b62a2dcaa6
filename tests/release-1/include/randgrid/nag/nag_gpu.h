// With this folder on the include path, code that includes <nag_gpu.h> builds unchanged.
#include <randgrid/nag_gpu.h>
