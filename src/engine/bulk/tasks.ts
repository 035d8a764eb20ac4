// Bulk work as records, so that it can be cut into smaller work of the same kind and run elsewhere.

import type { Schedule } from "../schedule";
import { fitGroups, fitWindows, type Report, type Windows } from "./fits";
import type { FitArrays, FitShape } from "./results";
import type { Draws } from "./sampler";
import type { Process } from "./simulation";
import { fitVarying, type VaryingColumns } from "./varying";

interface OnRows {
  readonly plan: Schedule;
  readonly shape: FitShape;
}

export interface GroupsTask extends OnRows {
  readonly kind: "groups";
  readonly ends: Int32Array;
  readonly places: Int32Array | undefined;
  readonly isReordered: boolean;
  /** Whether all the rows are read at once. The last bits of a long group's fit depend on it. */
  readonly isWhole: boolean;
}

export interface WindowsTask extends OnRows {
  readonly kind: "windows";
  readonly windows: Windows;
  /** Results that are no longer needed, whose memory may be used again. */
  readonly spare?: FitArrays | undefined;
}

export interface VaryingTask extends OnRows {
  readonly kind: "varying";
  readonly varying: VaryingColumns;
}

export type BulkTask = GroupsTask | WindowsTask | VaryingTask;

/** What decides a job's replications, whichever of them are wanted. */
export type ReplicationTask =
  | (OnRows & {
      readonly kind: "resample";
      readonly draws: Draws;
      readonly checksum: number | undefined;
    })
  | {
      readonly kind: "simulate";
      readonly process: Process;
      readonly seed: number;
      readonly shape: FitShape;
    };

export function runTask(task: BulkTask, report: Report): FitArrays | undefined {
  const { plan, shape } = task;
  switch (task.kind) {
    case "groups":
      return fitGroups(plan, shape, task.ends, task.places, task.isWhole, report);
    case "windows":
      return fitWindows(plan, shape, task.windows, report, task.spare);
    case "varying":
      return fitVarying(plan, shape, task.varying, report);
  }
}
