"""Where it runs: one small interface over OpenCL and CUDA."""
