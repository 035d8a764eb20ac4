export { FastolsError } from "../errors";
export type { FileTable, TableWith } from "./collect";
export type { FileFormat, Progress, ReadOptions, Source } from "./options";
export { readTable } from "./read-table";
export type { Column } from "./values/cells";
export { type FitFileOptions, fitFile, type GroupedFitFileOptions } from "./fit-file";
export { createPool, type Pool, type PoolOptions } from "./pool/pool";
