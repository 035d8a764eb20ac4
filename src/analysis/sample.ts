import { constant, type Node } from "../engine/graph";
import { arrayNode, valuesOf } from "../engine/series";
import { totals, totalsOfEach } from "../engine/survey";
import { onFittedRows, type Solved } from "../solve/rows";
import { isZero, ONE, over, times } from "./calculus";

/** A power of two near `peak`, by which a division rounds nothing. */
export function unitNear(peak: number): number {
  return peak > 0 ? 2 ** Math.min(Math.floor(Math.log2(peak)), 1023) : 1;
}

const constantOf = (node: Node) => (node.kind === "constant" ? node.value : 0);

/** Weighted averages over some of a table's rows. */
export class Sample {
  readonly rowCount: number;
  readonly count: number;
  private readonly weights: Node;
  private readonly total: number;

  /** `weights` has NaN in the rows that are left out. */
  constructor(weights: Float64Array) {
    this.rowCount = weights.length;
    const { peak, count } = totals(this.rowCount, arrayNode(weights));
    this.count = count;
    // Weights that sum to less than 1 cannot make a sum overflow.
    const relative = over(arrayNode(weights), constant(unitNear(peak)));
    this.weights = this.keep(over(relative, constant(4 * unitNear(count))));
    this.total = totals(this.rowCount, this.weights).sum;
  }

  /** Works a recipe out once, for use in many passes. */
  keep(node: Node): Node {
    return node.kind === "step" ? arrayNode(valuesOf(this.rowCount, node)) : node;
  }

  /** NaN unless the node is finite on all the sample's rows. */
  mean(node: Node): number {
    return this.means([node])[0];
  }

  /** The `mean` of each node times a common `factor`, from one pass. */
  means(nodes: readonly Node[], factor = ONE): number[] {
    const weights = times(this.weights, factor);
    // All the constants are multiples of one mean, which may itself be known.
    const varying = isZero(factor) ? [] : nodes.filter(({ kind }) => kind !== "constant");
    if (factor.kind !== "constant" && nodes.some((node) => constantOf(node) !== 0))
      varying.push(ONE);
    const products = varying.map((node) => times(weights, node));
    const found = (products.length > 0 ? totalsOfEach(this.rowCount, products) : []).map(
      ({ sum, count }) => (count === this.count ? sum / this.total : NaN),
    );
    const common = factor.kind === "constant" ? factor.value : found[varying.length - 1];
    let next = 0;
    return nodes.map((node) => {
      if (isZero(times(factor, node))) return 0;
      return node.kind === "constant" ? node.value * common : found[next++];
    });
  }

  /** The node, missing outside the sample. */
  only(node: Node): Node {
    return times(over(this.weights, this.weights), node);
  }
}

/** A fit's rows with their weights. It throws if the data has changed. */
export function fittedSample(solved: Solved): Sample {
  return new Sample(onFittedRows(solved, [solved.design.frame.weights ?? ONE])[0]);
}
