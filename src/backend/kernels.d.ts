declare module '*.wgsl' {
  const kernel: import('./webgpu/kernel.ts').Kernel;
  export default kernel;
}

declare module '*?wasm' {
  const program: string;
  export default program;
}

declare module '*?script' {
  const source: string;
  export default source;
}
