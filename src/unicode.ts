/**
 * A Unicode regular expression that is made on first use. An engine looks up the properties of a
 * literal such as `\p{L}` as it loads the file, and a dozen of those take milliseconds.
 */
export function lazyPattern(source: string, flags = ""): () => RegExp {
  let pattern: RegExp | undefined;
  return () => {
    pattern ??= new RegExp(source, `${flags}u`);
    return pattern;
  };
}
