// Bulk jobs on awkward tables, with each of their fits checked against a separate one.

import { expect } from "vitest";
import { olsBy, olsMany, olsScan } from "../../src/index.ts";
import {
  awkwardTable,
  awkwardVariants,
  checkFit,
  estimableColumns,
  range,
  shuffled,
} from "./bulk.js";

export function checkResponses(n, each, vcov) {
  const problem = awkwardTable(n, each);
  const { data } = problem;
  const columns = awkwardVariants(data.y, data.x0, each.seed);
  const responses = Object.keys(columns);
  const options = { ...problem.options, responses, vcov };
  const table = olsMany(`~ ${problem.right}`, { ...data, ...columns }, options);
  expect(table.keys).toEqual(responses);
  const withResponse = (y) => ({ ...problem, data: { ...data, y } });
  const isEstimable = estimableColumns(withResponse(columns.noise));
  for (const [i, name] of responses.entries())
    checkFit(table, i, withResponse(columns[name]), range(0, n), isEstimable, vcov);
}

export function checkCandidates(n, each, vcov) {
  const problem = awkwardTable(n, each);
  const { data, design } = problem;
  const columns = awkwardVariants(data.y, data.x0, each.seed);
  const candidates = Object.keys(columns);
  const options = { ...problem.options, candidates, vcov };
  const table = olsScan(`y ~ ${problem.right}`, { ...data, ...columns }, options);
  expect(table.keys).toEqual(candidates);
  const isEstimable = [...estimableColumns(problem), true];
  for (const [i, name] of candidates.entries()) {
    const added = { ...problem, design: [...design, columns[name]] };
    checkFit(table, i, added, range(0, n), isEstimable, vcov);
  }
}

export function checkGroups(sizes, each, isShuffled, vcov) {
  const runs = sizes.flatMap((size, key) => Array(size).fill(key));
  const by = isShuffled ? shuffled(runs, each.seed) : runs;
  const problem = awkwardTable(by.length, each);
  const table = olsBy(`y ~ ${problem.right}`, problem.data, { ...problem.options, by, vcov });
  expect(table.keys).toEqual(range(0, sizes.length));
  const isEstimable = estimableColumns(problem);
  for (const key of table.keys) {
    const rows = range(0, by.length).filter((row) => by[row] === key);
    checkFit(table, key, problem, rows, isEstimable, vcov);
  }
}
