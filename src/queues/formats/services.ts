import { Data } from './data';
import { malformed, MAX_DEPTH, tooDeep } from './limits';
import { Contents, SettingsCollector } from './settings';
import { CAPACITY_PREFIX } from '../layout';

const field = (data: Data, ...names: string[]) => data.entries?.find(([key]) => names.includes(key.toLowerCase()))?.[1];

/**
 * Finds the settings in what EMR, Ambari, Dataproc or a ResourceManager writes. They may lie at any depth, so a whole
 * CloudFormation template or Ambari blueprint is read as well as an excerpt.
 */
export function readServiceData(document: Data): Contents {
  const contents = new Contents();
  const visited = new Set<Data>();
  const visit = (data: Data) => {
    if (visited.has(data)) return;
    visited.add(data);
    const classification = field(data, 'classification')?.text;
    const properties = field(data, 'properties', 'configurationproperties');
    const listed = field(data, 'property', 'properties')?.items;
    const collector = properties?.entries && contents.named(classification ?? field(data, 'type')?.text);
    if (classification) contents.isOverlay = true;

    if (collector) {
      addAll(properties, collector);
    } else if (listed) {
      listed.forEach((property) => addListed(property, contents));
    } else if (isPropertyMap(data)) {
      addAll(data, contents);
    } else if (!classification) {
      data.items?.forEach(visit);
      for (const [key, value] of data.entries ?? []) {
        const named = value.entries && key !== 'yarn' && contents.named(key);
        if (named) addAll(field(value, 'properties') ?? value, named);
        else visit(value);
      }
    }
  };
  visit(document);
  return contents;
}

function isPropertyMap({ entries = [] }: Data): boolean {
  return entries.some(([key]) => key.startsWith(CAPACITY_PREFIX) || /^(capacity-scheduler|yarn):./.test(key));
}

function textOf(key: string, { text, file, line }: Data): string {
  if (text !== undefined) return text;
  throw malformed({ file, line }, `The value of ${key} is not text.`, 'Write the value itself, in quotes.');
}

function addAll(map: Data, into: SettingsCollector | Contents): void {
  for (const [key, value] of withMerged(map, new Set())) {
    into.add(key.trim(), { value: textOf(key, value), file: value.file, line: value.line });
  }
}

/** The entries of a map, with those that YAML's `<<` brings in and the map itself does not have. */
function withMerged(map: Data, merged: Set<Data>): [string, Data][] {
  if (merged.has(map)) return [];
  if (merged.add(map).size > MAX_DEPTH) throw tooDeep(map);
  const own = (map.entries ?? []).filter(([key]) => key !== '<<');
  const source = field(map, '<<');
  const inherited = new Map(
    (source?.items ?? (source ? [source] : [])).flatMap((each) => withMerged(each, merged)).reverse(),
  );
  for (const [key] of own) inherited.delete(key);
  return [...inherited, ...own];
}

function addListed(property: Data, into: Contents): void {
  const [key, value] = [field(property, 'name', 'key')?.text, field(property, 'value')];
  if (key) into.add(key.trim(), { value: value ? textOf(key, value) : '', file: property.file, line: property.line });
}
