import { OracleNodes } from '../oracle';
import { Dice } from './dice';

// Users, groups and jobs share names with queues, so that placement rules find something.
export const USERS = ['ana', 'bo', 'cy.d'];
export const GROUPS = ['eng', 'ops', 'bi'];
export const JOB_NAMES = ['etl', 'nightly'];
export const QUEUE_NAMES = ['default', 'default', 'etl', 'adhoc', 'ml', 'users', 'ana', 'bo', 'eng', 'ops', 'bi'];

/** What a layout is generated for. */
export interface World {
  readonly dice: Dice;
  /** Whether the release is 3.3, which lacks weights, JSON rules and flexible auto-creation. */
  readonly old: boolean;
  readonly nodes: OracleNodes[];
  readonly labels: string[];
  readonly totalMb: number;
  readonly totalVcores: number;
}

export interface GeneratedLayout {
  readonly file: string;
  /** The same layout after an edit. */
  readonly edited: string;
  readonly leaves: string[];
  /** Parents under which a job may get a new queue. */
  readonly parents: string[];
}

export function generateWorld(dice: Dice, release: string, withLabels: boolean): World {
  const labels = withLabels ? dice.several(['gpu', 'ssd'], dice.between(1, 2)) : [];
  const group = (): OracleNodes => ({
    count: dice.chance(0.03) ? dice.between(100, 300) : dice.pick([1, 1, 2, 2, 3, 4, 5, 8, 10, 20]),
    memoryMb: dice.chance(0.7) ? 1024 * dice.pick([4, 8, 12, 16, 24, 32, 64, 128]) : dice.between(800, 60000),
    vcores: dice.pick([2, 4, 4, 8, 8, 16, 16, 32, 48]),
  });
  const unlabelled = Array.from({ length: dice.chance(0.01) ? 0 : dice.pick([1, 1, 1, 2, 2, 3]) }, group);
  const labelled = labels
    .filter(() => dice.chance(0.9))
    .map((label) => ({ ...group(), label, exclusive: dice.chance(0.7) }));
  return {
    dice,
    old: release.startsWith('3.3'),
    nodes: [...unlabelled, ...labelled],
    labels,
    totalMb: unlabelled.reduce((sum, { count, memoryMb }) => sum + count * memoryMb, 0),
    totalVcores: unlabelled.reduce((sum, { count, vcores }) => sum + count * vcores, 0),
  };
}

export function generateAcl(dice: Dice): string {
  const users = dice.several(USERS, dice.between(1, 2)).join(',');
  const groups = dice.several(GROUPS, dice.between(1, 2)).join(',');
  return dice.pick(['*', ' ', users, users, ` ${groups}`, `${users} ${groups}`, `${users} `, `${users}, ${groups}`]);
}

export function siblingNames(dice: Dice, most: number): string[] {
  return [...new Set(dice.several(QUEUE_NAMES, dice.between(1, most)))];
}
