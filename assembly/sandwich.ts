// The meat of every robust covariance, in whitened coordinates. A row's score is w r z. The meat
// is the sum of the outer products of: the scores, each adjusted for its leverage (HC); their sums
// within clusters; or their moving sums over L + 1 rows, which is L + 1 times Newey and West's sum
// with Bartlett weights.

import { Block } from "./block";
import { isBlind } from "./forecast";
import { createKeyIndex, indexKeys, KeyIndex, pairIds } from "./keys";
import { add } from "./lanes";
import { allocate, allocateZeros, get, set } from "./memory";
import { createMoments, Moments } from "./moments";
import { padColumn } from "./plain-sums";
import { PerColumn, Solution } from "./solution";
import { addCrossProducts, STRIDE } from "./tiles";
import {
  canWhitenSums,
  combine,
  createWhitener,
  multiplyRows,
  scaledWeight,
  squaredLengths,
  WHITE_ROWS,
  whiten,
  Whitener,
  whitenSums,
} from "./whitening";

/** The sums of the scores by one key: a row for each cluster, padded to an even length. */
@unmanaged
class Clusters {
  index: KeyIndex;
  /** The cluster of each row of the current block. */
  ids: usize;
  capacity: i32;
  sums: usize;
}


@unmanaged
export class Sandwich {
  whitener: Whitener;
  meat: Moments;
  /** Each squared score is divided by (1 - leverage) to this power: 0, 1 or 2. */
  power: i32;
  /** The z of each row of leverage one, whose residual says nothing of its variance. */
  blind: usize;
  blindCount: i32;
  /** 0, 1, or 3 for two keys and their pairs. */
  groupings: i32;
  clusters: usize;
  pairs: usize;
  /** Whether each cluster's sum is whitened, in place of each row. */
  whitensLast: bool;
  /** The length of the moving sum. Each column keeps its sum, then a ring of its last scores. */
  window: i32;
  rings: usize;
  position: i32;
}

/** The blocks must have up to `blockRows` rows, and the `keys` cluster keys as their last columns. */
export function createSandwich(
  solution: Solution,
  power: i32,
  keys: i32,
  lag: i32,
  blockRows: i32,
): Sandwich {
  const sandwich = changetype<Sandwich>(allocateZeros(offsetof<Sandwich>()));
  const columns = solution.size - 1;
  sandwich.whitener = createWhitener(solution);
  sandwich.meat = createMoments(columns, false);
  sandwich.power = power;
  if (power > 0) sandwich.blind = allocate((<usize>(columns * columns)) << 3);
  sandwich.groupings = keys == 2 ? 3 : keys;
  sandwich.clusters = allocateZeros(3 * offsetof<Clusters>());
  sandwich.pairs = allocate((<usize>blockRows) << 3);
  for (let g = 0; g < sandwich.groupings; g++) {
    clustersOf(sandwich, g).index = createKeyIndex();
    clustersOf(sandwich, g).ids = allocate((<usize>blockRows) << 2);
  }
  sandwich.whitensLast = keys > 0 && canWhitenSums(sandwich.whitener);
  sandwich.window = lag + 1;
  sandwich.rings = allocateZeros(bytesFor(lag + 2, columns));
  return sandwich;
}

/** The size of a table of doubles, or more than can be allocated if it would overflow. */
@inline
function bytesFor(rows: i32, columns: i32): usize {
  return <usize>min<u64>(<u64>rows * <u64>columns * 8, u32.MAX_VALUE);
}


@inline
function clustersOf(sandwich: Sandwich, g: i32): Clusters {
  return changetype<Clusters>(sandwich.clusters + <usize>g * offsetof<Clusters>());
}


@inline
function rowLength(sandwich: Sandwich): i32 {
  return (sandwich.whitener.response + 1) & ~1;
}

function findClusters(sandwich: Sandwich, block: Block): void {
  const keys = min(sandwich.groupings, 2);
  for (let g = 0; g < sandwich.groupings; g++) {
    const clusters = clustersOf(sandwich, g);
    if (g == 2)
      pairIds(sandwich.pairs, clustersOf(sandwich, 0).ids, clustersOf(sandwich, 1).ids, block.rows);
    indexKeys(
      clusters.index,
      g == 2 ? sandwich.pairs : block.column(block.width - keys + g),
      block.rows,
      clusters.ids,
    );
    if (clusters.index.count <= clusters.capacity) continue;
    const capacity = max(clusters.index.count, 2 * clusters.capacity);
    const sums = allocateZeros(bytesFor(capacity, rowLength(sandwich)));
    memory.copy(sums, clusters.sums, bytesFor(clusters.capacity, rowLength(sandwich)));
    clusters.sums = sums;
    clusters.capacity = capacity;
  }
}

/** Turns the panel's z into scores. */
function score(sandwich: Sandwich, block: Block, start: i32, rows: i32): void {
  const whitener = sandwich.whitener;
  const columns = whitener.response;
  const factors = whitener.column(columns);
  const rootScale = whitener.solution.at(PerColumn.Scale, 0);
  if (sandwich.power > 0) squaredLengths(whitener.spare, whitener, rows);
  for (let i = 0; i < rows && (sandwich.power > 0 || block.weights); i++) {
    const weight = scaledWeight(block, start + i, rootScale);
    let factor = weight * get<f64>(factors, i);
    if (sandwich.power > 0) {
      const left = 1 - weight * get<f64>(whitener.spare, i);
      if (left > whitener.leverageTolerance) factor /= sandwich.power == 2 ? left : sqrt(left);
      else {
        factor = 0;
        noteBlindRow(sandwich, i, sqrt(weight));
      }
    }
    set<f64>(factors, i, factor);
  }
  for (let j = 0; j < columns; j++)
    multiplyRows(whitener.column(j), whitener.column(j), factors, rows);
}

function noteBlindRow(sandwich: Sandwich, i: i32, root: f64): void {
  const columns = sandwich.whitener.response;
  if (sandwich.blindCount == columns) return;
  let own: f64 = 0;
  for (let j = 0; j < columns; j++) {
    const z = root * get<f64>(sandwich.whitener.column(j), i);
    set<f64>(sandwich.blind, sandwich.blindCount * columns + j, z);
    own += z * z;
  }
  // A row that an absorbed effect fits by itself has no say in the coefficients.
  if (isBlind(own, 1)) sandwich.blindCount++;
}

function addToClusters(sandwich: Sandwich, clusters: Clusters, start: i32, rows: i32): void {
  const bytes = (<usize>rowLength(sandwich)) << 3;
  const panel = sandwich.whitener.panel,
    ids = clusters.ids,
    sums = clusters.sums;
  for (let i = 0; i < rows; i++) {
    let from = panel + ((<usize>i) << 3);
    let to = sums + get<usize>(ids, start + i) * bytes;
    for (const end = to + bytes; to < end; to += 16, from += 2 * STRIDE) {
      v128.store(to, add(v128.load(to), v128.load64_lane(from, v128.load64_zero(from), 1, STRIDE)));
    }
  }
}

/** Replaces each score in the panel by the sum of the window that ends with it. */
function slide(sandwich: Sandwich, rows: i32): void {
  const window = sandwich.window;
  for (let j = 0; j < sandwich.whitener.response; j++) {
    const column = sandwich.whitener.column(j);
    const ring = sandwich.rings + bytesFor(window + 1, j) + 8;
    let sum = load<f64>(ring - 8);
    for (let i = 0, at = sandwich.position; i < rows; i++) {
      const value = get<f64>(column, i);
      sum += value - get<f64>(ring, at);
      set<f64>(ring, at, value);
      set<f64>(column, i, sum);
      at = at + 1 == window ? 0 : at + 1;
    }
    store<f64>(ring - 8, sum);
  }
  sandwich.position = (sandwich.position + rows) % window;
}

function addPanel(sandwich: Sandwich, rows: i32): void {
  const whitener = sandwich.whitener;
  if (sandwich.window > 1) slide(sandwich, rows);
  for (let j = 0; j < whitener.response; j++) padColumn(whitener.column(j), rows);
  addCrossProducts(sandwich.meat, whitener.panel, whitener.panel, whitener.response, rows, 0);
}

export function addScores(sandwich: Sandwich, block: Block): void {
  findClusters(sandwich, block);
  for (let start = 0; start < block.rows; start += WHITE_ROWS) {
    const rows = min(WHITE_ROWS, block.rows - start);
    const response = sandwich.whitener.response;
    whiten(
      sandwich.whitener,
      block,
      start,
      rows,
      response + 1,
      false,
      sandwich.whitensLast ? response : 0,
    );
    // The constant's column is ones.
    if (sandwich.whitensLast) combine(sandwich.whitener.panel, 0, 0, 0, 0, 1, rows);
    score(sandwich, block, start, rows);
    if (sandwich.groupings == 0) addPanel(sandwich, rows);
    for (let g = 0; g < sandwich.groupings; g++)
      addToClusters(sandwich, clustersOf(sandwich, g), start, rows);
  }
}

/**
 * Writes the meat to `out` as a full square matrix, after the last block. With clusters it is that
 * of grouping g, and the result is how many clusters that has.
 */
export function takeMeat(sandwich: Sandwich, g: i32, out: usize): i32 {
  const whitener = sandwich.whitener;
  const columns = whitener.response;
  const clusters = clustersOf(sandwich, g);
  // Without clusters, rows of zeros carry the last scores out of the window.
  const count = sandwich.groupings > 0 ? clusters.index.count : sandwich.window - 1;
  for (let start = 0; start < count; start += WHITE_ROWS) {
    const rows = min(WHITE_ROWS, count - start);
    for (let i = 0; i < rows; i++) {
      const sums = clusters.sums + bytesFor(start + i, rowLength(sandwich));
      for (let j = 0; j < columns; j++)
        set<f64>(whitener.column(j), i, sandwich.groupings > 0 ? get<f64>(sums, j) : 0);
    }
    if (sandwich.whitensLast) whitenSums(whitener, rows);
    addPanel(sandwich, rows);
  }
  for (let i = 0; i < columns; i++) {
    for (let j = 0; j < columns; j++)
      set<f64>(out, i * columns + j, sandwich.meat.high(i, j) / sandwich.window);
  }
  sandwich.meat.clear();
  return count;
}

export function blindCount(sandwich: Sandwich): i32 {
  return sandwich.blindCount;
}

export function blindRows(sandwich: Sandwich): usize {
  return sandwich.blind;
}
