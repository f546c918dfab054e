// include: lib/block.wgsl
// include: lib/squared-chords.wgsl
