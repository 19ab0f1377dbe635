// Comes first in a module with material kernels, as a directive must. They take derivatives inside a
// switch, which is sound since all the pixels of a triangle take the same case.
diagnostic(off, derivative_uniformity);
