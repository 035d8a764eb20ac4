import { printTable } from "./print.js";

/** Timings of one commit move by about this share from run to run on a shared machine. */
const NOISE = 0.15;

const keyOf = ({ suite, name }) => `${suite} ${name}`;

/** How many times as fast as its quickest peer a case ran. It moves less with the machine than ms. */
function leadOf({ peers = [] }) {
  const ratios = peers.flatMap(({ ratio }) => ratio ?? []);
  return ratios.length > 0 ? Math.min(...ratios) : undefined;
}

/** Each timed case that two reports share, the worst slowdown first. */
export function changesBetween(before, after) {
  const earlier = new Map(before.cases.map((each) => [keyOf(each), each]));
  return after.cases
    .flatMap((now) => {
      const then = earlier.get(keyOf(now));
      if (!(then?.ms > 0 && now.ms > 0)) return [];
      const held = new Set(then.targets.filter(({ holds }) => holds).map(({ goal }) => goal));
      return {
        name: keyOf(now),
        ms: [then.ms, now.ms],
        speed: then.ms / now.ms,
        lead: [leadOf(then), leadOf(now)],
        lost: now.targets.filter(({ goal, holds }) => holds === false && held.has(goal)),
      };
    })
    .sort((a, b) => a.speed - b.speed);
}

function verdictOn({ speed, lost }) {
  if (lost.length > 0) return `now misses ${lost.map(({ goal }) => goal).join("; ")}`;
  return speed < 1 - NOISE ? "slower" : speed > 1 + NOISE ? "faster" : "";
}

export function printChanges(before, after) {
  for (const { date, commit, machine } of [before, after])
    console.log(`${date}  ${commit ?? "no commit"}  ${machine.cpu}, Node ${machine.node}`);
  const changes = changesBetween(before, after);
  if (changes.length === 0) return console.log("The two runs share no timed case.");
  const times = (ratio) => (ratio === undefined ? "" : `${ratio.toFixed(2)}x`);
  printTable(
    [
      ["case", "ms before", "ms after", "speed", "lead before", "lead after", ""],
      ...changes.map((each) => [
        each.name,
        ...each.ms.map((ms) => String(Number(ms.toPrecision(3)))),
        ...[each.speed, ...each.lead].map(times),
        verdictOn(each),
      ]),
    ],
    "lrrrrrl",
  );
}
