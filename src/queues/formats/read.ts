import { readFileSync, statSync } from 'node:fs';
import { readConfiguration } from './hadoop-xml';
import { MAX_FILE_BYTES, tooLarge } from './limits';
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
