import { readFileSync, statSync } from 'node:fs';
import { readConfiguration } from './hadoop-xml';
import { MAX_FILE_BYTES, tooLarge } from './limits';
import { valuesOf } from './settings';
import { parseXml } from './xml';
import { Layout } from '../layout';

export function parseLayout(text: string, file?: string): Layout {
  const root = parseXml(text, file);
  const common = { file, yarnSite: new Map<string, string>() };
  if (root.name === 'allocations') return { kind: 'fair', allocations: root, readingWarnings: [], ...common };
  const { settings, warnings } = readConfiguration(root);
  return { kind: 'capacity', properties: settings, readingWarnings: warnings, ...common };
}

export function readLayout(file: string, _base?: string): Layout {
  if (statSync(file).size > MAX_FILE_BYTES) throw tooLarge(file);
  return parseLayout(new TextDecoder().decode(readFileSync(file)), file);
}

export function readSiteFile(file: string): Map<string, string> {
  return valuesOf(readConfiguration(parseXml(new TextDecoder().decode(readFileSync(file)), file)).settings);
}

/** Rebuilds a layout from the XML that the ResourceManager read, and the yarn-site properties that went with it. */
export function restoreLayout(xml: string, yarnSite: Record<string, string> = {}): Layout {
  return { ...parseLayout(xml), yarnSite: new Map(Object.entries(yarnSite)) };
}
