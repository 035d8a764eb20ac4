// Quantile fits to a design's rows. The kernels find which rows the plane passes through. The solver
// then finds that plane in double-double, and the search starts again from its residuals, until it
// stays where it is. So neither outliers nor a nearly perfect fit cost any digits.

import { FastolsError } from "../errors";
import type { Blocks } from "./blocks";
import { type Factorisation, figuresOf, perColumn, relationOf } from "./factorisation";
import { blocksOf, type FittedRows, visitFitted } from "./per-row";
import { copyIn, copyOut, heap, heapWords, kernels, reserve, withWorkspace } from "./runtime";
import { arrayNode } from "./series";
import { leastSquares } from "./solver";
import { everyRow } from "./survey";

/** What double-double leaves of a zero residual, as a share of the fit's terms. */
const NOISE = 1e-27;

/** In typical residuals. A search this short is right to about 1e-11 of one. */
const NEAR = 10;

/** Beyond this, that noise is more than 1e-10 of a typical response. */
const WIDEST_RANGE = 1e17;

/** Each round gains about 12 digits, and doubles span 600. */
const MOST_ROUNDS = 50;

interface Vertex {
  /** The exact fit through the rows of the basis. */
  readonly factorisation: Factorisation;
  readonly converged: boolean;
  readonly isUnique: boolean;
}

/** H⁻¹JH⁻¹ over the columns that are not aliased, where H has 1 / gap for each row's density. */
export interface DensitySandwich {
  readonly matrix: Float64Array;
  /** The matrix is in squares of this, in the response's units. */
  readonly unit: number;
  /** The directions with no density, end to end. */
  readonly blind: Float64Array;
  /** How many rows have no positive gap. */
  readonly crossings: number;
}

/** How large the terms of a fit's residuals are, in the user's units. */
function sizeOf(fit: Factorisation): number {
  const { size, totalWeight } = figuresOf(fit);
  const norms = perColumn(fit, "Norm");
  const sum = relationOf(fit, size - 1).reduce((all, u, j) => all + Math.abs(u) * norms[j], 0);
  return sum / Math.sqrt(totalWeight) / perColumn(fit, "Scale")[size - 1];
}

/** Whether a move of `distance` units is lost in double-double, or only reorders rounded ties. */
function isSettled(distance: number, unit: number, size: number): boolean {
  return distance * unit <= (distance <= 1e-12 ? 1e-14 : 1e-20) * size;
}

function tooCollinear(): FastolsError {
  return new FastolsError(
    "BAD_DATA",
    "The predictors are too nearly collinear, or the weights too unequal, to tell which rows the quantile passes through. Centre the variables, or drop a term.",
  );
}

/** A least-squares fit's rows, held in the workspace. It lives within one job. */
class QuantileProblem {
  private readonly rows: FittedRows;
  private readonly intercept: boolean;
  private readonly blocks: Blocks;
  private readonly address: number;
  private readonly rank: number;
  private readonly mostPivots: number;
  private readonly tableRows: Int32Array;
  /** The address of the latest residuals, which are at first those of least squares. */
  private readonly latest: number;
  private readonly typical: number;

  constructor(rows: FittedRows, intercept: boolean, mostPivots: number) {
    const wasm = kernels();
    this.rows = rows;
    this.intercept = intercept;
    this.mostPivots = mostPivots;
    this.rank = figuresOf(rows.factorisation).rank;
    this.blocks = blocksOf(rows);
    this.address = wasm.createProblem(copyIn(rows.factorisation), rows.tally.rows, this.rank);
    this.latest = reserve((rows.tally.rows + 2) * 8);
    this.tableRows = new Int32Array(rows.tally.rows);
    const { blocks, tableRows } = this;
    this.eachBlock((done) => {
      wasm.addToProblem(this.address, blocks.block, this.latest);
      for (let i = 0; i < blocks.rows; i++) tableRows[done + i] = blocks.tableRow(i);
    });
    this.typical = wasm.closeProblem(this.address);
  }

  /**
   * The search starts from the latest residuals. A fit that only serves the standard errors is
   * `isAside`: if it is found near that start, it has digits enough without being checked.
   */
  fit(tau: number, isAside: boolean): Vertex {
    const wasm = kernels();
    const { Finding } = wasm;
    const basis = reserve(this.rank * 4);
    const findings = reserve(Finding.Count * 8);
    const rootWeight = Math.sqrt(figuresOf(this.rows.factorisation).totalWeight);
    let factorisation = this.rows.factorisation;
    if (this.rank === 0) return { factorisation, converged: true, isUnique: true };
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const unit = wasm.startFrom(this.address, this.latest);
      const rows = wasm.rowsOfProblem(this.address);
      wasm.minimiseLoss(rows, tau, round > 0, this.mostPivots, basis, findings);
      const found = copyOut(findings, Finding.Count);
      if (!found[Finding.IsVertex]) throw tooCollinear();
      const converged = found[Finding.Converged] === 1;
      const distance = found[Finding.Distance] / rootWeight;
      if (round > 0 && isSettled(distance, unit, sizeOf(factorisation)))
        return { factorisation, converged, isUnique: found[Finding.IsUnique] === 1 };
      factorisation = this.planeThrough(heapWords().slice(basis >> 2, (basis >> 2) + this.rank));
      if (isAside && distance <= NEAR) return { factorisation, converged, isUnique: false };
      this.writeResiduals(factorisation);
      if (!converged) break;
    }
    return { factorisation, converged: false, isUnique: false };
  }

  /** Throws if the plane passes through rows so large that the others are lost in its rounding. */
  checkRange({ factorisation }: Vertex): void {
    if (sizeOf(factorisation) <= WIDEST_RANGE * this.typical) return;
    throw new FastolsError(
      "NOT_FINITE",
      `The quantile rests on values over ${WIDEST_RANGE.toExponential()} times the typical response. Transform the response, or drop those rows.`,
    );
  }

  /** The objective at the latest residuals, and its least value with no predictor. */
  losses(tau: number): { objective: number; baseline: number } {
    const wasm = kernels();
    return {
      objective: wasm.lossOf(this.address, this.latest, 0, tau),
      baseline: wasm.baselineLoss(this.address, tau, this.intercept),
    };
  }

  sandwich(lower: Vertex, upper: Vertex): DensitySandwich {
    return withWorkspace((wasm) => {
      const { Density } = wasm;
      const cells = this.rank ** 2;
      const [matrix, blind, figures] = [cells, cells, Density.Count].map((n) => reserve(n * 8));
      // The difference of the residuals would lose the gap at an outlier.
      const gaps = reserve((this.rows.tally.rows + 2) * 8);
      const difference = copyIn(upper.factorisation);
      wasm.subtractFit(difference, copyIn(lower.factorisation));
      const size = Math.max(sizeOf(lower.factorisation), sizeOf(upper.factorisation));
      this.evaluate(gaps, difference, false, size);
      wasm.densitySandwich(this.address, gaps, matrix, blind, figures);
      const found = copyOut(figures, Density.Count);
      return {
        matrix: copyOut(matrix, cells),
        unit: found[Density.Unit],
        blind: copyOut(blind, found[Density.Blind] * this.rank),
        crossings: found[Density.Crossings],
      };
    });
  }

  /** `visit` is told how many fitted rows came before the block. */
  private eachBlock(visit: (done: number) => void): void {
    let done = 0;
    visitFitted(this.rows, this.blocks, () => {
      visit(done);
      done += this.blocks.rows;
    });
  }

  private evaluate(out: number, fit: number, residuals: boolean, size: number): void {
    this.eachBlock((done) =>
      kernels().evaluateSettled(out + done * 8, fit, this.blocks.block, residuals, NOISE * size),
    );
  }

  private writeResiduals(fit: Factorisation): void {
    withWorkspace(() => this.evaluate(this.latest, copyIn(fit), true, sizeOf(fit)));
  }

  /** `basis` counts among the fitted rows. An aliased column is left as zeros, and so stays aliased. */
  private planeThrough(basis: Int32Array): Factorisation {
    const { blocks, rank } = this;
    const remainders = perColumn(this.rows.factorisation, "Remainder", 1);
    const columns = Array.from(remainders, () => new Float64Array(rank));
    basis.forEach((row, i) => {
      blocks.read(this.tableRows[row], 1);
      columns.forEach((column, j) => {
        if (remainders[j] !== 0 || j === columns.length - 1)
          column[i] = heap()[blocks.column(j) >> 3];
      });
    });
    const plan = everyRow(rank, ...columns.map((column) => arrayNode(column)));
    const { factorisation } = leastSquares(plan, this.intercept, "ExtendedQR");
    if (factorisation === undefined || figuresOf(factorisation).rank < rank) throw tooCollinear();
    return factorisation;
  }
}

/** The fit at `tau`, and the sandwich from the fits a `bandwidth` to either side of it. */
export function solveQuantile(
  rows: FittedRows,
  settings: { intercept: boolean; tau: number; bandwidth: number; mostPivots: number },
) {
  const { intercept, tau, bandwidth, mostPivots } = settings;
  return withWorkspace(() => {
    const problem = new QuantileProblem(rows, intercept, mostPivots);
    const vertex = problem.fit(tau, false);
    const losses = problem.losses(tau);
    const [lower, upper] = [tau - bandwidth, tau + bandwidth].map((at) => problem.fit(at, true));
    for (const each of [vertex, lower, upper]) problem.checkRange(each);
    return {
      factorisation: vertex.factorisation,
      unique: vertex.isUnique,
      converged: vertex.converged && lower.converged && upper.converged,
      sandwich: problem.sandwich(lower, upper),
      ...losses,
    };
  });
}
