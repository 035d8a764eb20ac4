declare module "lz4js" {
  const lz4: {
    /** Returns the position in `output` after what it wrote. */
    decompressBlock(
      input: Uint8Array,
      output: Uint8Array,
      from: number,
      length: number,
      to: number,
    ): number;
  };
  export default lz4;
}
