import * as fs from 'node:fs';
import * as path from 'node:path';

const ROOT = path.join(__dirname, '../..');
const read = (file: string) => fs.readFileSync(path.join(ROOT, file), 'utf8');
const docs = fs.readdirSync(path.join(ROOT, 'docs')).filter((name) => name.endsWith('.md') && name !== 'api.md');
const pages = ['README.md', 'CONTRIBUTING.md', ...docs.map((name) => `docs/${name}`)];

function sourceOf(reference: string): string {
  const [file, region] = reference.split('#');
  const lines = read(file).trimEnd().split('\n');
  const start = region
    ? lines.findIndex((line) => line.endsWith(`#region ${region}`) || line.endsWith(`# region ${region}`)) + 1
    : 0;
  const end = region ? lines.findIndex((line, index) => index >= start && /# ?endregion/.test(line)) : lines.length;
  const kept = lines.slice(start, end).filter((line) => !/# ?(end)?region/.test(line));
  const indent = Math.min(...kept.filter(Boolean).map((line) => line.search(/\S/)));
  return kept.map((line) => line.slice(indent)).join('\n');
}

describe.each(pages)('%s', (page) => {
  const text = read(page);

  test('has TypeScript only from files that the tests compile', () => {
    for (const [, reference, language, code] of text.matchAll(
      /(?:<!-- from (\S+) -->\s*)?^```(\w+)\n([^]*?)\n```$/gm,
    )) {
      if (reference) expect(code).toBe(sourceOf(reference));
      else expect(`${language}: ${code}`).not.toMatch(/^(ts|typescript):/);
    }
  });

  test('links only to files that exist', () => {
    const targets = [...text.matchAll(/\]\(([^):#]+)(#[^)]*)?\)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !fs.existsSync(path.join(ROOT, path.dirname(page), target)))).toEqual([]);
  });
});

test("the README's table names every page", () => {
  expect(docs.filter((name) => !read('README.md').includes(`(docs/${name})`))).toEqual([]);
});
