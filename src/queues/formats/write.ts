import { configurationElement } from './hadoop-xml';
import { writeXml } from './xml';
import { Layout } from '../layout';

/** The file that the ResourceManager reads. */
export function layoutXml(layout: Layout, comment?: string): string {
  return writeXml(layout.kind === 'fair' ? layout.allocations : configurationElement(layout.properties), comment);
}
