// include: lib/registers.wgsl
// include: lib/assign.wgsl
