export const DOMINANT = { 'resource-calculator': 'org.apache.hadoop.yarn.util.resource.DominantResourceCalculator' };

/** A capacity-scheduler.xml. A key that does not begin with `yarn.` gets `yarn.scheduler.capacity.` before it. */
export function capacityXml(properties: Record<string, string | number | boolean>): string {
  const lines = Object.entries(properties).map(([key, value]) => {
    const name = key.startsWith('yarn.') ? key : `yarn.scheduler.capacity.${key}`;
    return `<property><name>${name}</name><value>${value}</value></property>`;
  });
  return `<configuration>${lines.join('\n')}</configuration>`;
}

export const fairXml = (...elements: string[]) => `<allocations>${elements.join('\n')}</allocations>`;
