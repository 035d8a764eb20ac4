// The preconditioner for effects whose levels are weakly linked.

import { Absorber } from "./absorb";
import { add, both } from "./lanes";
import { allocateZeros, get } from "./memory";

/** A smaller share of a level's weight, as its divisor, would magnify the rounding of its sums. */
const LEAST_LINK: f64 = 1e-4;

/**
 * A table of the weight that links each level to others: within a factor of 2, the diagonal of the
 * system once the first effect is eliminated. A worker who never moves adds nothing to a firm's.
 * Each first-effect level's main partner is found by Boyer and Moore's majority vote.
 */
export function linkingWeights(absorber: Absorber, scratch: usize): usize {
  const bytes = absorber.start(absorber.effects),
    links = allocateZeros(bytes);
  for (let f = 1; f < absorber.effects; f++) {
    // Each first-effect level has its partner there as a word, and at byte 8 its lead.
    memory.fill(scratch, 0, bytes);
    for (let pass = 0; pass < 3; pass++) {
      for (let i = 0; i < absorber.rows; i++) {
        const own = get<usize>(get<usize>(absorber.ids, 0), i) << 4,
          level = get<usize>(get<usize>(absorber.ids, f), i),
          weight = absorber.weights ? get<f64>(absorber.weights, i) : 1;
        const isPartner = load<usize>(scratch + own) == level;
        if (pass == 0) {
          const lead = load<f64>(scratch + own, 8) + (isPartner ? weight : -weight);
          if (lead < 0) store<usize>(scratch + own, level);
          store<f64>(scratch + own, abs(lead), 8);
          store<f64>(links + own, 0);
        } else if (pass == 2 || !isPartner) {
          // The second pass sums the weight away from the partner, in the table's unused start.
          const share = isPartner ? load<f64>(links + own) / load<f64>(absorber.totals + own) : 1;
          const at = links + (pass == 1 ? own : absorber.start(f) + (level << 4));
          v128.store(at, add(v128.load(at), both(weight * share)));
        }
      }
    }
  }
  for (let at: usize = 0; at < bytes; at += 8) {
    const link = load<f64>(links + at),
      total = load<f64>(absorber.totals + at);
    store<f64>(links + at, link > 0 ? max(link, LEAST_LINK * total) : total);
  }
  return links;
}
