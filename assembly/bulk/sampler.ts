// Resampling. A scheme either draws rows of the population, or keeps them all and draws a new
// response, base + noise. Either way the sample is a block, fitted as any other.

import { Block } from "../block";
import { allocate, allocateZeros, get, set } from "../memory";
import { createSolver, Method, Solver } from "../solver";
import { createRandom, drawBelow, Random, startStream } from "./random";

export enum Scheme {
  WithReplacement,
  WithoutReplacement,
  /** Runs of `unit` neighbouring rows. */
  MovingBlocks,
  Clusters,
  /** From here on the rows stay. This one draws the noise of other rows. */
  Residuals,
  /** Each row's noise, or each cluster's, is multiplied by one of some values. */
  Wild,
}


@unmanaged
export class Sampler {
  scheme: Scheme;
  seed: f64;
  /** The population's predictors and response, and the shifts that suit them. */
  population: Block;
  shifts: usize;
  /** Whether plain sums served the population, as they then will most samples. */
  isPlain: bool;
  /** The population with its columns interleaved in pairs, if a job has made that copy. */
  pairs: Block;
  size: i32;
  /** The length of a block, or how many wild values there are. */
  unit: i32;
  values: usize;
  base: usize;
  noise: usize;
  /** Each row's cluster, numbered from 0, as doubles; or 0. */
  clusterOf: usize;
  clusters: i32;
  /** The rows in order of cluster, and where each cluster starts among them, as i32. */
  order: usize;
  starts: usize;
  /** What `draw` left: rows of the population as i32, or else a response. */
  drawn: usize;
  /** With whole clusters, which draw each of those rows came from, as doubles. */
  drawnClusters: usize;
  random: Random;
  solver: Solver;
}

export function createSampler(
  scheme: Scheme,
  seed: f64,
  population: Block,
  solver: Solver,
  size: i32,
  unit: i32,
): Sampler {
  const sampler = changetype<Sampler>(allocateZeros(offsetof<Sampler>()));
  sampler.scheme = scheme;
  sampler.seed = seed;
  sampler.population = population;
  sampler.shifts = solver.moments.shifts;
  sampler.isPlain = solver.method == Method.Cholesky && solver.refinements == 0;
  sampler.size = size;
  sampler.unit = unit;
  sampler.random = createRandom();
  sampler.solver = createSolver(population.width, solver.moments.centred, Method.Cholesky);
  sampler.order = allocate((<usize>population.rows) << 2);
  for (let i = 0; scheme == Scheme.WithoutReplacement && i < population.rows; i++)
    set<i32>(sampler.order, i, i);
  return sampler;
}

/** For the schemes that keep the rows. For `Residuals` the noise is already times the root weights. */
export function setNoise(sampler: Sampler, base: usize, noise: usize, values: usize): void {
  sampler.base = base;
  sampler.noise = noise;
  sampler.values = values;
}

export function setClusters(sampler: Sampler, clusterOf: usize, clusters: i32): void {
  const n = sampler.population.rows;
  const starts = allocateZeros((<usize>clusters + 2) << 2);
  sampler.clusterOf = clusterOf;
  sampler.clusters = clusters;
  sampler.starts = starts;
  // A counting sort. Entry c + 1 moves from the start of cluster c to its end.
  for (let i = 0; i < n; i++) {
    const c = <i32>get<f64>(clusterOf, i) + 2;
    set<i32>(starts, c, get<i32>(starts, c) + 1);
  }
  for (let c = 2; c < clusters + 2; c++)
    set<i32>(starts, c, get<i32>(starts, c) + get<i32>(starts, c - 1));
  for (let i = 0; i < n; i++) {
    const c = <i32>get<f64>(clusterOf, i) + 1;
    set<i32>(sampler.order, get<i32>(starts, c), i);
    set<i32>(starts, c, get<i32>(starts, c) + 1);
  }
}

/** A partial Fisher-Yates shuffle, which is then undone so that no replication depends on another. */
function drawDistinct(sampler: Sampler, out: usize): void {
  const order = sampler.order,
    size = sampler.size;
  const places = allocate((<usize>size) << 2);
  for (let i = 0; i < size; i++) {
    const place = i + <i32>sampler.random.below(sampler.population.rows - i);
    set<i32>(places, i, place);
    set<i32>(out, i, get<i32>(order, place));
    set<i32>(order, place, get<i32>(order, i));
  }
  for (let i = 0; i < size; i++) set<i32>(order, get<i32>(places, i), get<i32>(places, i));
}

function drawClusters(sampler: Sampler): i32 {
  const starts = sampler.starts;
  const picks = allocate((<usize>sampler.clusters + 1) << 2);
  drawBelow(sampler.random, picks, sampler.clusters, sampler.clusters);
  let total: u64 = 0;
  for (let d = 0; d < sampler.clusters; d++)
    total += get<i32>(starts, get<i32>(picks, d) + 1) - get<i32>(starts, get<i32>(picks, d));
  sampler.drawnClusters = allocate(<usize>min<u64>(total << 3, u32.MAX_VALUE));
  sampler.drawn = allocate((<usize>total) << 2);
  for (let d = 0, i = 0; d < sampler.clusters; d++) {
    for (
      let at = get<i32>(starts, get<i32>(picks, d));
      at < get<i32>(starts, get<i32>(picks, d) + 1);
      at++, i++
    ) {
      set<i32>(sampler.drawn, i, get<i32>(sampler.order, at));
      set<f64>(sampler.drawnClusters, i, d);
    }
  }
  return <i32>total;
}

function drawResponse(sampler: Sampler, out: usize): void {
  const n = sampler.population.rows,
    weights = sampler.population.weights;
  const picks = allocate((<usize>n + 1) << 2);
  const isWild = sampler.scheme == Scheme.Wild;
  drawBelow(
    sampler.random,
    picks,
    isWild && sampler.clusterOf ? sampler.clusters : n,
    isWild ? sampler.unit : n,
  );
  for (let i = 0; i < n; i++) {
    let noise: f64;
    if (isWild) {
      const pick = get<i32>(picks, sampler.clusterOf ? <i32>get<f64>(sampler.clusterOf, i) : i);
      noise = get<f64>(sampler.noise, i) * get<f64>(sampler.values, pick);
    } else
      noise =
        get<f64>(sampler.noise, get<i32>(picks, i)) / (weights ? sqrt(get<f64>(weights, i)) : 1);
    set<f64>(out, i, get<f64>(sampler.base, i) + noise);
  }
}

/** Draws one replication into new memory, at `drawnBy(sampler)`, and returns how many rows it has. */
export function draw(sampler: Sampler, replication: f64): i32 {
  const n = sampler.population.rows,
    size = sampler.size,
    scheme = sampler.scheme;
  startStream(sampler.random, sampler.seed, replication);
  if (scheme == Scheme.Clusters) return drawClusters(sampler);
  const out = (sampler.drawn = allocate(((<usize>size) << 3) + 128));
  if (scheme == Scheme.WithReplacement) drawBelow(sampler.random, out, size, n);
  else if (scheme == Scheme.WithoutReplacement) drawDistinct(sampler, out);
  else if (scheme != Scheme.MovingBlocks) drawResponse(sampler, out);
  else {
    for (let i = 0, row = 0; i < size; i++, row++) {
      if (i % sampler.unit == 0) row = sampler.random.below(n - sampler.unit + 1);
      set<i32>(out, i, row);
    }
  }
  return size;
}

export function drawnBy(sampler: Sampler): usize {
  return sampler.drawn;
}
