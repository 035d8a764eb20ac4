// The pieces that jobs on columns are cut into, and how one is run here or on a worker.

import { createArrays, type FitArrays } from "../../engine/bulk/results";
import { withPopulation } from "../../engine/bulk/sampler";
import { simulateFits } from "../../engine/bulk/simulation";
import {
  type BulkTask,
  type ReplicationTask,
  runTask,
  type VaryingTask,
} from "../../engine/bulk/tasks";
import type { Schedule } from "../../engine/schedule";
import { type PlainSums, sumPlainly } from "../../engine/split-solver";
import { FastolsError } from "../../errors";
import type { Call } from "./call";
import {
  namelessFault,
  type PackedPlan,
  packPlan,
  packSource,
  unpackPlan,
  unpackSource,
} from "./plans";

type Replications = ReplicationTask & { readonly first: number; readonly count: number };

interface Summing {
  readonly kind: "sums";
  readonly plan: Schedule;
  readonly shifts: Float64Array | undefined;
  readonly blockRows: number;
}

export type Piece = BulkTask | Replications | Summing;

type ResultOf<Of extends Piece> = Of extends Summing ? PlainSums : FitArrays | undefined;

/** A piece with no functions in it. */
export interface PackedPiece {
  readonly rest: Partial<Piece>;
  readonly plan: PackedPlan | undefined;
  readonly varying: { sources: Float64Array[]; place: number; hasOffset: boolean } | undefined;
}

function replicate(piece: Replications): FitArrays {
  const { shape, first } = piece;
  const arrays = createArrays(piece.count, shape.terms);
  const never = () => false;
  if (piece.kind === "simulate")
    simulateFits(piece.process, piece.seed, shape, arrays, 0, never, first);
  else {
    withPopulation(piece.plan, shape.intercept, piece.checksum, (rows) =>
      rows.resample(piece.draws, shape, arrays, 0, never, first),
    );
  }
  return arrays;
}

export function runPiece(piece: Piece): PlainSums | FitArrays | undefined {
  if (piece.kind === "sums") return sumPlainly(piece.plan, piece.shifts, piece.blockRows);
  if (piece.kind === "resample" || piece.kind === "simulate") return replicate(piece);
  return runTask(piece, () => {});
}

function packPiece(piece: Piece, moved: ArrayBuffer[]): PackedPiece {
  const { plan, varying, ...rest } = piece as Partial<VaryingTask>;
  const spare = piece.kind === "windows" ? piece.spare : undefined;
  for (const { buffer } of Object.values(spare ?? {})) moved.push(buffer);
  const rowCount = plan?.selection.rowCount ?? 0;
  return {
    rest,
    plan: plan && packPlan(plan, moved),
    varying: varying && {
      sources: varying.sources.map((source) => packSource(source, rowCount, moved)),
      place: varying.place,
      hasOffset: varying.hasOffset,
    },
  };
}

export function unpackPiece({ rest, plan, varying }: PackedPiece): Piece {
  return {
    ...rest,
    plan: plan && unpackPlan(plan),
    varying: varying && {
      ...varying,
      sources: varying.sources.map(unpackSource),
      fault: namelessFault,
    },
  } as Piece;
}

/** Fits [from, to) of a job, or its rows, and the piece that gives them. */
export interface Range<Of extends Piece = Piece> {
  readonly from: number;
  readonly to: number;
  readonly piece: Of;
}

/** Each range with its result, in order. A result of windows is good only until the next is asked for. */
export async function* runRanges<Of extends Piece>(
  call: Call,
  ranges: readonly Range<Of>[],
  isAway: boolean,
): AsyncGenerator<[Range<Of>, ResultOf<Of>]> {
  // Windows have so many results that new memory for each piece's would cost a tenth of the job.
  const spares: FitArrays[] = [];
  const withSpare = ({ piece }: Range<Of>): Piece =>
    piece.kind === "windows" ? { ...piece, spare: spares.pop() } : piece;
  const run = (range: Range<Of>) => runPiece(withSpare(range)) as ResultOf<Of>;
  const send = async (range: Range<Of>) => {
    const moved: ArrayBuffer[] = [];
    const packed = packPiece(withSpare(range), moved);
    try {
      return (await call.workers.run("piece", packed, moved)) as ResultOf<Of>;
    } catch (error) {
      if (error instanceof FastolsError && error.code === "NOT_FINITE") return run(range);
      throw error;
    }
  };
  const results = isAway && ranges.length > 1 ? call.away(ranges, send) : call.here(ranges, run);
  for await (const [range, result] of results) {
    yield [range, result];
    if (range.piece.kind === "windows") spares.push(result as FitArrays);
  }
}

/** Copies the last `to - from` fits of a piece to a job's fits from `from` on, or to their `places`. */
export function placeFits(
  arrays: FitArrays,
  { from, to }: Range,
  fits: FitArrays,
  places?: Int32Array,
): void {
  for (const key of Object.keys(arrays) as (keyof FitArrays)[]) {
    const target = arrays[key];
    const width = target.length / arrays.nObs.length;
    const values = fits[key].subarray(fits[key].length - (to - from) * width);
    if (places === undefined) target.set(values, from * width);
    else {
      for (let i = from, at = 0; i < to; i++)
        for (let j = 0; j < width; j++) target[places[i] * width + j] = values[at++];
    }
  }
}
