import { FastolsError } from "../errors";

/** Without bindings in between, every address, flag and enum crosses as a number. */
export type Linked<Exports> = {
  [Name in keyof Exports]: Exports[Name] extends (...args: infer Args) => unknown
    ? (...args: { [I in keyof Args]: Args[I] extends boolean ? boolean : number }) => number
    : Exports[Name];
};

/** What importing a .wasm file gives. Each build has its own way to the compiled module. */
export type WasmSource = () => WebAssembly.Module;

/** A page of constants for each module, and the first of the stack. */
const FIRST_PAGES = 3;

const compiled = new Map<WasmSource, WebAssembly.Module>();

function outOfMemory(): never {
  throw new FastolsError(
    "TOO_LARGE",
    "This needs more than the 2 GiB of working memory that there can be. Use fewer terms, levels or rows at a time.",
  );
}

function compile(source: WasmSource): WebAssembly.Module {
  try {
    return source();
  } catch (error) {
    throw new FastolsError(
      "UNSUPPORTED_RUNTIME",
      `fastols needs WebAssembly with SIMD, which this runtime lacks or forbids. A content security policy must allow 'wasm-unsafe-eval', and a Cloudflare Worker must be bundled with the "workerd" condition. The runtime said: ${error}`,
    );
  }
}

/** A new instance of a module, on a new memory unless one is given. */
export function link<Kernels>(source: WasmSource, memory?: WebAssembly.Memory): Kernels {
  const module = compiled.get(source) ?? compile(source);
  compiled.set(source, module);
  const { exports } = new WebAssembly.Instance(module, {
    env: { memory: memory ?? new WebAssembly.Memory({ initial: FIRST_PAGES }) },
    host: { outOfMemory },
  });
  // An enum arrives as one global for each member, named as in "Op.Add".
  const functions: [string, unknown][] = [];
  const enums: Record<string, Record<string, number>> = {};
  for (const [name, value] of Object.entries(exports)) {
    const [group, member] = name.split(".");
    if (member === undefined) functions.push([name, value]);
    else {
      enums[group] ??= {};
      enums[group][member] = Number(value);
    }
  }
  return Object.fromEntries([...functions, ...Object.entries(enums)]) as Kernels;
}
