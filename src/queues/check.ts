import { resolveCapacity } from './capacity/resolve';
import { ClusterDescription } from './cluster';
import { environmentOf } from './environment';
import { resolveFair } from './fair/resolve';
import { Findings } from './findings';
import { Layout } from './layout';
import { LayoutProblem } from './problem';
import { LayoutReport } from './report';
import { figuresOf, Resolved } from './resolved';

export interface Checked {
  readonly errors: LayoutProblem[];
  readonly warnings: LayoutProblem[];
  /** Absent when there are errors, or when a value that matters is known only after synthesis. */
  readonly resolved?: Resolved;
}

export function checkLayout(layout: Layout, cluster: ClusterDescription = {}): Checked {
  const findings = new Findings();
  const environment = environmentOf(layout, cluster, findings);
  const resolved =
    layout.kind === 'fair'
      ? resolveFair(layout, environment, findings)
      : resolveCapacity(layout, environment, findings);
  const { errors, warnings } = findings;
  return {
    errors,
    warnings: [...layout.readingWarnings, ...warnings],
    resolved: errors.length === 0 ? resolved : undefined,
  };
}

export function reportOf({ errors, warnings, resolved }: Checked): LayoutReport {
  const queues = resolved && resolved.nodes.length > 0 ? figuresOf(resolved) : {};
  return { valid: errors.length === 0, errors, warnings, queues };
}
