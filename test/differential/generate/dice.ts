/* eslint-disable no-bitwise */

/** Seeded choices: one seed gives the same case on every machine. */
export class Dice {
  private state: number;

  constructor(seed: number) {
    this.state = Math.imul(seed, 0x9e3779b1);
  }

  /** A whole number from `low` to `high`, both included. */
  public between(low: number, high: number): number {
    return low + Math.floor(this.fraction() * (high - low + 1));
  }

  public chance(probability: number): boolean {
    return this.fraction() < probability;
  }

  public pick<T>(choices: readonly T[]): T {
    return choices[this.between(0, choices.length - 1)];
  }

  /** Up to `count` different choices, in any order. */
  public several<T>(choices: readonly T[], count: number): T[] {
    const left = [...choices];
    return choices.slice(0, count).map(() => left.splice(this.between(0, left.length - 1), 1)[0]);
  }

  /** `count` whole numbers that add up to `total`. */
  public split(total: number, count: number): number[] {
    const cuts = Array.from({ length: count - 1 }, () => this.between(0, total)).sort((a, b) => a - b);
    return [...cuts, total].map((cut, index) => cut - (cuts[index - 1] ?? 0));
  }

  /** A counter passed through MurmurHash3's finaliser. */
  private fraction(): number {
    let bits = (this.state = (this.state + 0x6d2b79f5) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }
}
