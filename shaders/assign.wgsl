// include: lib/block.wgsl
// include: lib/registers.wgsl
// include: lib/assign.wgsl
