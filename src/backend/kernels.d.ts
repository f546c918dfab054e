declare module '*.wgsl' {
  const kernel: import('./webgpu/kernel.ts').Kernel;
  export default kernel;
}

declare module '*?wasm' {
  const base64: string;
  export default base64;
}

declare module '*?script' {
  const source: string;
  export default source;
}
