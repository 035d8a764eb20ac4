// Fits the samples that a sampler draws. Drawn rows are first summed where they lie, and copied out
// only if that is not enough: for robust errors, or for more precision.

import { Block } from "../block";
import { firsts, seconds } from "../lanes";
import { allocate, allocateZeros, get, mark, release, set } from "../memory";
import { improveShifts, Moments } from "../moments";
import { multiplyPanel, pack, packRoots } from "../plain-sums";
import { dot } from "../precision";
import { gather, gatherTwo } from "../screening";
import { createSolver, Method, Solver } from "../solver";
import { allocatePanel, driftRate, PANEL_ROWS, STRIDE } from "../tiles";
import {
  createBuffer,
  createView,
  fitBlock,
  plainAccuracy,
  restartFit,
  solvePlainSums,
  viewRows,
} from "./refit";
import { Errors, record, Results } from "./results";
import { draw, Sampler, Scheme } from "./sampler";
import { createTwins, recordTwins } from "./twins";

/** 128 MiB of values. */
const MOST_INTERLEAVED: f64 = 16777216;

/** Lists each drawn row once, in order, and weights it by how often it was drawn. */
function countRepeats(sample: Block, sampler: Sampler, size: i32): i32 {
  const population = sampler.population,
    rows = sampler.drawn,
    weights = sample.weights;
  const counts = allocateZeros((<usize>population.rows + 1) << 2);
  for (let i = 0; i < size; i++)
    set<i32>(counts, get<i32>(rows, i), get<i32>(counts, get<i32>(rows, i)) + 1);
  let distinct = 0;
  for (let row = 0, n = population.rows; row < n; row++) {
    const count = get<i32>(counts, row);
    set<i32>(rows, distinct, row);
    set<i32>(counts, distinct, count);
    distinct += <i32>(count != 0);
  }
  for (let at: usize = 0; at < (<usize>distinct) << 2; at += 8)
    v128.store(weights + 2 * at, f64x2.convert_low_i32x4_s(v128.load64_zero(counts + at)));
  for (let i = 0; population.weights && i < distinct; i++) {
    set<f64>(weights, i, get<f64>(weights, i) * get<f64>(population.weights, get<i32>(rows, i)));
  }
  return distinct;
}

/** Gives a sample the number and the weights of the `size` rows just drawn. */
@inline
function weighDrawn(sample: Block, sampler: Sampler, size: i32, usesCounts: bool): void {
  sample.rows = usesCounts ? countRepeats(sample, sampler, size) : size;
  sample.repeats = size - sample.rows;
  if (sample.weights && !usesCounts)
    gather(sample.weights, sampler.population.weights, sampler.drawn, size);
}

/** Draws a replication into `sample`, and fits it with as much precision as it needs. */
function fitCopied(
  results: Results,
  i: i32,
  sampler: Sampler,
  replication: f64,
  sample: Block,
  usesCounts: bool,
): void {
  const position = mark();
  const population = sampler.population;
  const width = population.width;
  const keepsRows = sampler.scheme >= Scheme.Residuals;
  const size = draw(sampler, replication);
  if (sampler.scheme == Scheme.Clusters)
    sample = createBuffer(width + 1, size, population.weights != 0);
  sample.width = width;
  if (keepsRows) {
    viewRows(sample, population, 0, size);
    set<usize>(sample.columns, width - 1, sampler.drawn);
  } else {
    weighDrawn(sample, sampler, size, usesCounts);
    for (let j = 0; j < width; j += 2) {
      const next = min(j + 1, width - 1);
      gatherTwo(
        sample.column(j),
        population.column(j),
        sample.column(next),
        population.column(next),
        sampler.drawn,
        sample.rows,
      );
    }
  }
  set<usize>(sample.columns, width, keepsRows ? sampler.clusterOf : sampler.drawnClusters);
  fitBlock(sampler.solver, sample, sampler.shifts);
  // A spike that was not drawn leaves the shifts far off. Refinement mends all but R².
  if (sampler.solver.refinements > 0 && improveShifts(sampler.solver.moments))
    fitBlock(sampler.solver, sample, 0);
  record(results, i, sampler.solver, sample);
  release(position);
}

/** A block with each pair of columns interleaved, so that drawing a row reads half as many cache lines. */
function interleave(block: Block): Block {
  const pairs = createView(block.width);
  for (let j = 0; j < block.width; j += 2) {
    const next = min(j + 1, block.width - 1);
    const left = block.column(j),
      right = block.column(next);
    const out = allocate((<usize>block.rows + 1) << 4);
    for (let at: usize = 0; at < (<usize>block.rows) << 3; at += 16) {
      const x = v128.load(left + at),
        y = v128.load(right + at);
      v128.store(out + 2 * at, firsts(x, y));
      v128.store(out + 2 * at, seconds(x, y), 16);
    }
    set<usize>(pairs.columns, j, out);
    set<usize>(pairs.columns, next, out + 8 * <usize>(next - j));
  }
  return pairs;
}

function packPicked(out: usize, sums: Moments, from: Block, j: i32, picks: usize, n: i32): void {
  pack(false, false, out, sums, from, j, 0, n, 0, true, picks);
}

/** Draws a replication and gives the solver the sums that `addPlainSums` would. Returns the rows summed. */
function sumInPlace(
  solver: Solver,
  sampler: Sampler,
  replication: f64,
  sample: Block,
  usesCounts: bool,
  panel: usize,
): i32 {
  const position = mark();
  const pairs = sampler.pairs,
    moments = solver.moments;
  const width = pairs.width;
  const roots = panel - STRIDE;
  weighDrawn(sample, sampler, draw(sampler, replication), usesCounts);
  restartFit(solver, sampler.shifts);
  if (!sample.weights) store<f64>(moments.address(width, width), sample.rows);
  for (let start = 0; start < sample.rows; start += PANEL_ROWS) {
    const rows = min(PANEL_ROWS, sample.rows - start);
    const picks = sampler.drawn + ((<usize>start) << 2);
    if (sample.weights) {
      packRoots(roots, sample, start, rows, 1);
      moments.addTo(width, width, dot<f64>(roots, roots, rows), driftRate(rows));
    }
    for (let j = 0, out = panel; j < width; j += 2, out += 2 * STRIDE) {
      if (sample.weights) pack(true, false, out, moments, pairs, j, 0, rows, roots, true, picks);
      else packPicked(out, moments, pairs, j, picks, rows);
    }
    multiplyPanel(moments, panel, panel, 0, rows);
  }
  moments.rows = sample.rows + sample.repeats;
  release(position);
  return sample.rows;
}

/** Records `count` replications, from number `first`. */
export function resample(results: Results, sampler: Sampler, first: f64, count: i32): void {
  const population = sampler.population,
    scheme = sampler.scheme,
    solver = sampler.solver;
  const width = population.width;
  const isClassical = results.errorKind == Errors.Classical;
  const isWorthCopying =
    <f64>population.rows * width <= min(MOST_INTERLEAVED, 4.0 * count * sampler.size * width);
  // The copy outlasts this call, for the job's later runs.
  if (
    !sampler.pairs &&
    isClassical &&
    sampler.isPlain &&
    scheme < Scheme.Clusters &&
    isWorthCopying
  )
    sampler.pairs = interleave(population);
  const position = mark();
  // A sample as large as its population repeats a third of its rows, which need be summed only once.
  const usesCounts =
    scheme == Scheme.WithReplacement &&
    isClassical &&
    2 * sampler.size > population.rows &&
    width > 2;
  const sample =
    scheme >= Scheme.Residuals
      ? createView(width + 1)
      : createBuffer(width + 1, sampler.size, population.weights != 0 || usesCounts);
  let i = 0;
  if (sampler.pairs) {
    const panel = allocatePanel(width + 4) + STRIDE;
    const twins = createTwins(results, width);
    const second = twins ? createSolver(width, true, Method.Cholesky) : solver;
    const accuracy = plainAccuracy(sampler.size);
    for (let fits = 1; i < count; i += fits) {
      fits = twins && i + 1 < count ? 2 : 1;
      const rows = sumInPlace(solver, sampler, first + i, sample, usesCounts, panel);
      let done = 0,
        secondRows = 0;
      if (twins && fits == 2) {
        secondRows = sumInPlace(second, sampler, first + i + 1, sample, usesCounts, panel);
        done = recordTwins(results, i, twins, solver.moments, second.moments, accuracy);
      }
      for (let side = 0; done != 3 && side < fits; side++) {
        if (done & (1 << side)) continue;
        const own = side ? second : solver;
        if (solvePlainSums(own, side ? secondRows : rows, false))
          record(results, i + side, own, sample);
        else fitCopied(results, i + side, sampler, first + i + side, sample, usesCounts);
      }
    }
  }
  for (; i < count; i++) fitCopied(results, i, sampler, first + i, sample, usesCounts);
  release(position);
}
