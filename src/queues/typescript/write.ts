import { CapacityExport } from './capacity';
import { writeFair } from './fair';
import { array, object, Statements, textMap } from './source';
import { Layout, Switch } from '../layout';

/** The props that turn each switch on. */
const SWITCHED_BY = new Map([
  [Switch.acls, /\bAcl\.(of|nobody)\(/],
  [Switch.labels, /\b(accessibleNodeLabels: \[(?!'\*'\])|defaultNodeLabel:|labelCapacities:)/],
  [Switch.fairPreemption, /PreemptionTimeout: Duration/],
]);

/** A module that exports the layout as `scheduler`. */
export function writeTypeScript(layout: Layout): string {
  const statements = new Statements();
  const type = layout.kind === 'fair' ? 'FairScheduler' : 'CapacityScheduler';
  const members = layout.kind === 'fair' ? writeFair(layout, statements) : new CapacityExport(layout).write(statements);
  const props = object([
    ...members,
    ['yarnSite', textMap(layout.yarnSite)],
    ['waive', layout.waived && array(layout.waived)],
  ]);
  const body = [`export const scheduler = new ${type}(${props ?? ''});`, '', ...statements.lines].join('\n').trimEnd();

  const code = body.replace(/'(?:\\.|[^'\\])*'/g, "''");
  const imports = [...new Set([type, ...(code.match(/\b[A-Z][A-Za-z]+(?=\.)/g) ?? [])])].sort();
  const switches = [...SWITCHED_BY]
    .filter(([key, prop]) => prop.test(body) && !layout.yarnSite.has(key))
    .map(([key]) => key);
  const note =
    switches.length > 0
      ? `// The typed props below turn on ${switches.join(' and ')}. \`yarnSite\` overrides that.\n`
      : '';
  return `import { ${imports.join(', ')} } from 'cdktf-spark-yarn';\n\n${note}${body}\n`;
}
