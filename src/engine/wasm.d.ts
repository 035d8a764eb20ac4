declare module "*.wasm" {
  const source: import("./link").WasmSource;
  export default source;
}
