import { JOBS } from './jobs';
import { LAYOUTS } from './queues';
import { Settled } from './types';
import { Case } from '../generate/case';

/** Each rule on which the model and a ResourceManager once disagreed, as a small case with the true answer. */
export function casesOn(release: string) {
  const holds = ({ on }: Settled) => !on || on.some((line) => release.startsWith(line));
  return [...LAYOUTS, ...JOBS].filter(holds).map(({ rule, file, refresh, yarnSite = {}, nodes, job, expected }) => {
    const given: Case = {
      ...{ release, file, refresh, yarnSite },
      scheduler: file.startsWith('<allocations') ? 'fair' : 'capacity',
      nodes: nodes ?? [{ count: 5, memoryMb: 8192, vcores: 8 }],
      job: job && { user: 'ana', groups: ['eng'], deployMode: 'cluster', properties: {}, ...job },
    };
    return { rule, given, expected };
  });
}
