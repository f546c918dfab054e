// include: lib/registers.wgsl
// include: lib/nearest-all.wgsl
