// The inverse of a square matrix whose rows are replaced one at a time. Edge j is its column j:
// the direction that raises row j by one and leaves the other rows as they are.

import { allocateZeros, get, set } from "../memory";
import { dot, subtractMultiple } from "../precision";


@inline
export function edgeAt(edges: usize, width: i32, j: i32): usize {
  return edges + <usize>(j * width) * 8;
}

/** Those of the identity. */
export function createEdges(width: i32): usize {
  const edges = allocateZeros(<usize>(width * width) * 8);
  for (let j = 0; j < width; j++) set<f64>(edgeAt(edges, width, j), j, 1);
  return edges;
}

export function scaleVector(vector: usize, count: i32, factor: f64): void {
  for (let i = 0; i < count; i++) set<f64>(vector, i, get<f64>(vector, i) * factor);
}

/** Makes `row` the matrix's row j. */
export function exchange(edges: usize, width: i32, j: i32, row: usize): void {
  const edge = edgeAt(edges, width, j);
  scaleVector(edge, width, 1 / dot<f64>(row, edge, width));
  for (let l = 0; l < width; l++) {
    const other = edgeAt(edges, width, l);
    if (l != j) subtractMultiple<f64>(other, dot<f64>(row, other, width), edge, width);
  }
}
