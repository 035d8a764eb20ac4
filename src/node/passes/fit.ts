// Which passes a fit needs, and in what order.

import type { FitTable } from "../../bulk/fit-table";
import type { GroupKey } from "../../bulk/grouping";
import { errorKindOf } from "../../bulk/jobs";
import { FastolsError } from "../../errors";
import { Fit } from "../../fit/fit";
import { readVcov, type VcovChoice } from "../../inference/robust";
import { badOption, choiceOf } from "../../options";
import { METHOD_CHOICES, type MethodChoice } from "../../solve/solution";
import { specificationOf } from "../../stream/accumulator";
import { fitStateOf } from "../../stream/finish";
import { accumulateInput, type FileSpecification } from "./accumulate";
import { firstLesson, learnConstants } from "./constants";
import { robustGroups } from "./groups";
import type { Input } from "./pass";
import { fileChanged, solveAgain, withCovariance } from "./revisit";

/** A checked formula and options. */
export interface FileModel {
  readonly specification: FileSpecification;
  readonly vcov: VcovChoice;
  readonly method: MethodChoice;
}

export function fileModelOf(
  formula: string,
  options: Parameters<typeof specificationOf>[1] & { vcov?: unknown; method?: unknown },
): FileModel {
  const { vcov: given, method: named, ...rows } = options;
  const specification = specificationOf(formula, rows);
  const vcov = readVcov(given);
  const method = choiceOf("method", named, METHOD_CHOICES);
  if (specification.by) {
    errorKindOf(given);
    if (method === "qr")
      throw new FastolsError(
        "BAD_OPTION",
        "Groups are fitted by Cholesky, as in olsBy. Leave out method.",
      );
  }
  if (vcov.kind !== "cluster") return { specification, vcov, method };
  const keys = vcov.keys.map((key) => {
    if (typeof key === "string") return key;
    throw badOption("cluster", "a column's name, or two of them", key);
  });
  return { specification: { ...specification, keys }, vcov, method };
}

/** What would make a model read its rows more than once, if anything. */
function needForRereading({ specification, vcov, method }: FileModel): string | undefined {
  if (vcov.kind !== "classical") return "A robust covariance";
  return method === "qr" ? "QR" : firstLesson(specification);
}

/** Fits a model to an input. `accumulate` makes the main pass, and may share it out. */
export async function fitInPasses(
  model: FileModel,
  input: Input,
  accumulate = accumulateInput,
): Promise<Fit | FitTable<GroupKey>> {
  const { specification, vcov, method } = model;
  const need = needForRereading(model);
  if (need !== undefined && !input.isRepeatable) {
    throw new FastolsError(
      "NOT_APPLICABLE",
      `${need} needs a second pass over the rows, and a stream can be read only once. Save it to a file first.`,
    );
  }
  let rereads = need !== undefined;
  const checkUnchanged = () => {
    if (rereads && input.hasChanged?.()) throw fileChanged(input);
  };
  try {
    const sums = await accumulate(specification, input, await learnConstants(specification, input));
    if (specification.by)
      return vcov.kind === "classical" ? sums.fit() : await robustGroups(sums, input, vcov);
    const fit = { state: fitStateOf(specification, sums.contents.state), input };
    const keys = specification.keys ?? [];
    const isDoubtful = input.isRepeatable && !fit.state.solution.figures.assured;
    const isSolvedAgain = isDoubtful || method === "qr";
    rereads ||= isDoubtful;
    if (isSolvedAgain)
      fit.state = await solveAgain({ ...fit, keys }, method === "qr" ? "QR" : "ExtendedCholesky");
    if (isSolvedAgain || vcov.kind !== "classical")
      fit.state = await withCovariance({ ...fit, keys }, vcov);
    return new Fit(fit.state);
  } finally {
    // A change also explains any other failure.
    checkUnchanged();
  }
}
