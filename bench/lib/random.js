// Choices that a seed repeats.
import { createHash } from "node:crypto";

/** As `Math.random`. Each `user` has its own sequence, so none depends on how they interleave. */
export function seededRandom(seed, user) {
  let draws = 0;
  return () => createHash("sha256").update(`${seed} ${user} ${draws++}`).digest().readUInt32BE() / 2 ** 32;
}
