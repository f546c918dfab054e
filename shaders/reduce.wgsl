// include: lib/block.wgsl
// include: lib/reduce.wgsl
